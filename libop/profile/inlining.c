/*
 * Gives inlined functions their own frames.  A site keeps its id and goes to the innermost of
 * them; each function around that one gets a new site, and stacks and arcs pass through those.
 */
#include "libop/profile/private.h"

/* Copies of a function that were called from one line are one function. */
struct inlined {
	const char *name, *file;
	uint32_t line, image;
	/* The key ends here. */
	uint32_t function;
};

struct expansion {
	op_profile *profile;
	OP_TABLE(struct inlined) inlined;
	GArray *function_of; /* of uint32_t */
	/* The new sites of site i, inner ones first, are first_outer[i] up to first_outer[i+1]. */
	uint32_t *first_outer;
};

static uint32_t inlined_function(struct expansion *expansion, const struct op_inlined_call *call,
				 uint32_t site_id)
{
	op_profile *profile = expansion->profile;
	const struct op_site *site = &profile->session->sites.rows[site_id];
	struct inlined key = { op_session_intern(profile->session, call->name),
			       op_session_intern(profile->session, call->site.file),
			       call->site.line, site->image, profile->functions->len };
	uint32_t id = op_table_get(&expansion->inlined, &key)->function;
	struct op_function *function, fresh = {
		.name = key.name,
		.address = UINT64_MAX,
		.image = site->image,
		.is_symbol = true,
		.is_inlined = true,
		.call_site = call->site,
	};

	if (id == profile->functions->len)
		g_array_append_val(profile->functions, fresh);
	function = op_profile_function(profile, id);
	if (op_site_running_address(site) < function->address) {
		function->address = op_site_running_address(site);
		function->first_site = site_id;
	}
	return id;
}

static void expand_site(struct expansion *expansion, uint32_t id, const GArray *calls)
{
	op_session *session = expansion->profile->session;
	uint32_t host = g_array_index(expansion->function_of, uint32_t, id);
	struct op_site outer = session->sites.rows[id];

	for (unsigned i = 0; i < calls->len; i++) {
		g_array_index(expansion->function_of, uint32_t, id) = inlined_function(
			expansion, &g_array_index(calls, struct op_inlined_call, i), id);
		outer.inlined_frames++;
		id = op_table_intern(&session->sites, &outer);
		g_array_append_val(expansion->function_of, host);
	}
}

static void expand_sites(struct expansion *expansion, const bool *wanted)
{
	g_autoptr(GArray) calls = g_array_new(false, false, sizeof(struct op_inlined_call));
	const op_session *session = expansion->profile->session;
	uint32_t count = session->sites.len;

	expansion->first_outer = g_new(uint32_t, count + 1);
	for (uint32_t id = 0; id < count; id++) {
		const struct op_site *site = &session->sites.rows[id];

		expansion->first_outer[id] = session->sites.len;
		if (!wanted[site->image])
			continue;
		op_binaries_inlined(expansion->profile->binaries, site->image,
				    op_site_running_address(site), calls);
		expand_site(expansion, id, calls);
	}
	expansion->first_outer[count] = session->sites.len;
}

/* Each site has outer sites of its own, so stacks that differed still do at every step. */
static uint32_t add_new_stack(op_session *session, uint32_t caller, uint32_t site)
{
	struct op_stack stack = { caller, site };

	return op_table_append(&session->stacks, &stack);
}

/* Returns the new id of each stack. */
static uint32_t *expand_stacks(op_session *session, const uint32_t *first_outer)
{
	typeof(session->stacks) old = session->stacks;
	uint32_t *new_id = g_new(uint32_t, old.len);

	op_table_init_set(&session->stacks, struct op_stack);
	for (uint32_t i = 0; i < old.len; i++) {
		uint32_t site = old.rows[i].site, caller = old.rows[i].caller;

		caller = caller == OP_NONE ? OP_NONE : new_id[caller];
		for (uint32_t outer = first_outer[site + 1]; outer-- > first_outer[site];)
			caller = add_new_stack(session, caller, outer);
		new_id[i] = add_new_stack(session, caller, site);
	}
	op_table_clear(&old.base);
	return new_id;
}

static void renumber_stacks(op_profile *profile, const uint32_t *new_id)
{
	op_session *session = profile->session;
	typeof(session->counts) old = session->counts;

	op_table_init(&session->counts, struct op_count, samples);
	for (uint32_t i = 0; i < old.len; i++) {
		old.rows[i].stack = new_id[old.rows[i].stack];
		op_session_count(session, old.rows[i]);
	}
	op_table_clear(&old.base);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		struct op_selected *selected = op_profile_selected(profile, i);

		selected->stack = new_id[selected->stack];
	}
}

/* A call enters the outermost function at the callee's site, and goes on inwards. */
static void expand_arcs(op_session *session, const uint32_t *first_outer)
{
	typeof(session->arcs) old = session->arcs;

	op_table_init(&session->arcs, struct op_arc, samples);
	for (uint32_t i = 0; i < old.len; i++) {
		struct op_arc arc = old.rows[i];
		uint32_t site = arc.callee;

		for (uint32_t outer = first_outer[site + 1]; outer-- > first_outer[site];) {
			arc.callee = outer;
			op_session_count_arc(session, arc);
			arc.caller = outer;
		}
		arc.callee = site;
		op_session_count_arc(session, arc);
	}
	op_table_clear(&old.base);
}

void op_profile_expand_inlined(op_profile *profile, const bool *wanted)
{
	struct expansion expansion = { .profile = profile };
	g_autofree uint32_t *new_stacks = NULL;

	op_table_init(&expansion.inlined, struct inlined, function);
	expansion.function_of = g_array_new(false, false, sizeof(uint32_t));
	g_array_append_vals(expansion.function_of, profile->function_of,
			    profile->session->sites.len);
	op_binaries_prepare_lines(profile->binaries, wanted, true);
	expand_sites(&expansion, wanted);
	g_free(profile->function_of);
	profile->function_of = g_array_steal(expansion.function_of, NULL);
	new_stacks = expand_stacks(profile->session, expansion.first_outer);
	renumber_stacks(profile, new_stacks);
	expand_arcs(profile->session, expansion.first_outer);
	g_array_unref(expansion.function_of);
	g_free(expansion.first_outer);
	op_table_clear(&expansion.inlined.base);
}
