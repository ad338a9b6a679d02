#include "libop/profile/load.h"

#include "libop/profile/private.h"
#include "libop/profile/sessions.h"
#include "libutil/error.h"

#define NO_SAMPLES "No sample found: Please specify a session containing \nsample data."

static void clear_function(void *data)
{
	g_free(((struct op_function *)data)->readable);
}

static bool wants_a_caller(op_profile *profile)
{
	for (uint32_t i = 0; profile->options.with_callers && i < profile->functions->len; i++)
		if (op_function_is_wanted(profile, i))
			return true;
	return false;
}

/* Finds the function of each site, and drops the samples that the symbol filters do. */
static void find_functions(op_profile *profile)
{
	g_autofree bool *wanted = op_profile_images_in_use(profile);
	unsigned kept = 0;

	op_binaries_name_sites(profile->binaries, wanted);
	op_profile_list_functions(profile);
	if (!profile->options.with_compilations)
		op_profile_join_compilations(profile);
	if (profile->options.with_inlined)
		op_profile_expand_inlined(profile, wanted);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);

		if (op_function_is_wanted(profile, profile->function_of[selected->site]))
			*op_profile_selected(profile, kept++) = *selected;
	}
	if (!kept && !wants_a_caller(profile))
		g_ptr_array_add(profile->warnings, op_explain_no_functions(profile));
	g_array_set_size(profile->selected, kept);
}

void op_profile_add_inlined(op_profile *profile)
{
	g_autofree bool *wanted = op_profile_images_in_use(profile);

	if (!profile->options.with_inlined)
		op_profile_expand_inlined(profile, wanted);
	profile->options.with_inlined = true;
}

static void add_up(op_profile *profile)
{
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		struct op_class *class = op_profile_class(profile, selected->class);

		class->samples += selected->samples;
		class->period += selected->period;
	}
}

/* Takes over @session. */
static op_profile *new_profile(op_session *session, const op_spec *spec,
			       const struct op_profile_options *options, GPtrArray *warnings,
			       GError **error)
{
	const char *archive = op_spec_archive(spec);
	struct op_binary_search search = { archive ? archive : options->root, options->image_path,
					   archive || options->root };
	g_autoptr(op_profile) profile = g_new0(op_profile, 1);

	profile->session = session;
	profile->spec = spec;
	profile->options = *options;
	profile->warnings = warnings;
	profile->binaries = op_binaries_new(session, &search, warnings);
	profile->classes = g_array_new(false, false, sizeof(struct op_class));
	profile->selected = g_array_new(false, false, sizeof(struct op_selected));
	profile->functions = g_array_new(false, false, sizeof(struct op_function));
	g_array_set_clear_func(profile->functions, clear_function);
	if (!session->counts.len) {
		g_autofree char *why = op_explain_no_samples(session);

		op_set_error(error, OP_ERROR_NOT_FOUND, "error: " NO_SAMPLES "\n%s", why);
		return NULL;
	}
	op_profile_join_periods(profile);
	if (options->evens_periods)
		op_profile_even_periods(profile);
	op_profile_select(profile);
	if (!profile->selected->len) {
		g_autofree char *why = op_explain_no_selection(profile);

		op_set_error(error, OP_ERROR_INVALID,
			     "error: no sample files found: profile specification too strict ?\n%s",
			     why);
		return NULL;
	}
	op_profile_classify(profile);
	if (options->with_functions)
		find_functions(profile);
	add_up(profile);
	return g_steal_pointer(&profile);
}

op_profile *op_profile_load(const op_spec *spec, const struct op_profile_options *options,
			    GPtrArray *warnings, GError **error)
{
	g_autofree char *session_dir = op_find_session_dir(spec, options->session_dir);
	g_auto(GStrv) paths = op_list_sessions(spec, session_dir);
	g_autoptr(GError) cause = NULL;
	op_session *session = op_load_sessions(paths, warnings, &cause);

	if (session)
		return new_profile(session, spec, options, warnings, error);
	if (op_error_is(cause, OP_ERROR_NOT_FOUND))
		op_set_error(error, OP_ERROR_NOT_FOUND,
			     "error: " NO_SAMPLES "\n%s\nRun operf first, or give --session-dir.",
			     cause->message);
	else
		g_propagate_error(error, g_steal_pointer(&cause));
	return NULL;
}
