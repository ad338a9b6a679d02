#include "libop/profile/calls.h"

#include "libop/profile/call_tree.h"

struct collector {
	const op_profile *profile;
	OP_TABLE(struct op_call) calls;
};

struct function_pair {
	uint32_t caller, callee;
	uint32_t open; /* how often it is on the path of the walk */
};

static void add_arc(struct collector *collector, const struct op_arc *arc, uint64_t period)
{
	const op_profile *profile = collector->profile;
	const struct op_site *sites = profile->session->sites.rows;
	const char *callee_image = op_profile_image(profile, sites[arc->callee].image)->name;
	const char *app = op_profile_app(profile, arc->context, sites[arc->caller].image);
	struct op_call call = {
		.caller_app = app,
		.callee_app = profile->options.merge & OP_MERGE_LIB ? callee_image : app,
		.caller = arc->caller,
		.callee = arc->callee,
		.class = profile->class_of[arc->context],
	};

	if (app && call.class != OP_NONE &&
	    (!profile->options.exclude_dependent || callee_image == app)) {
		struct op_call *row = op_table_get(&collector->calls, &call);

		row->samples += arc->samples;
		row->period += period;
	}
}

static void add_stacks(struct collector *collector)
{
	g_autoptr(op_call_tree) tree = op_call_tree_unfiltered(collector->profile);
	const struct op_stack *stacks = collector->profile->session->stacks.rows;
	OP_TABLE(struct function_pair) pairs;

	op_table_init(&pairs, struct function_pair, open);
	for (struct op_call_walk walk = { 0 }; op_call_tree_step(tree, &walk);) {
		const struct op_call_node *node = &tree->nodes.rows[walk.node];
		const struct op_stack *stack = &stacks[node->stack];
		struct function_pair key = { tree->nodes.rows[node->parent].function,
					     node->function, 0 };

		if (node->parent == OP_CALL_ROOT)
			continue;
		if (walk.leaving)
			op_table_get(&pairs, &key)->open--;
		else if (!op_table_get(&pairs, &key)->open++)
			add_arc(collector,
				&(struct op_arc){ .context = node->context,
						  .caller = stacks[stack->caller].site,
						  .callee = stack->site,
						  .samples = node->total.samples },
				node->total.period);
	}
	op_table_clear(&pairs.base);
}

GArray *op_profile_calls(const op_profile *profile)
{
	GArray *calls = g_array_new(false, false, sizeof(struct op_call));
	struct collector collector = { .profile = profile };

	op_table_init(&collector.calls, struct op_call, samples);
	for (uint32_t i = 0; i < profile->session->arcs.len; i++)
		add_arc(&collector, &profile->session->arcs.rows[i], 0);
	add_stacks(&collector);
	g_array_append_vals(calls, collector.calls.rows, collector.calls.len);
	op_table_clear(&collector.calls.base);
	return calls;
}
