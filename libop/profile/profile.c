#include "libop/profile/profile.h"

bool op_profile_has_calls(const op_profile *profile)
{
	for (uint32_t i = 0; i < profile->session->stacks.len; i++)
		if (profile->session->stacks.rows[i].caller != OP_NONE)
			return true;
	return profile->session->arcs.len;
}

void op_profile_keep(op_profile *profile, const bool *stays)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		struct op_class *class = op_profile_class(profile, selected->class);

		if (stays[i]) {
			*op_profile_selected(profile, kept++) = *selected;
		} else {
			class->samples -= selected->samples;
			class->period -= selected->period;
		}
	}
	g_array_set_size(profile->selected, kept);
}

void op_profile_free(op_profile *profile)
{
	g_clear_pointer(&profile->tables, g_hash_table_unref);
	g_array_unref(profile->functions);
	g_array_unref(profile->selected);
	g_array_unref(profile->classes);
	g_free(profile->function_of);
	g_free(profile->class_of);
	g_free(profile->event_of);
	op_binaries_free(profile->binaries);
	op_session_free(profile->session);
	g_free(profile);
}
