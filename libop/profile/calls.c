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

static void add_call(struct collector *collector, const struct op_arc *arc, uint64_t period,
		     const char *caller_app, const char *callee_app)
{
	struct op_call call = { caller_app, callee_app, arc->caller, arc->callee,
				.class = collector->profile->class_of[arc->context] };
	struct op_call *row = op_table_get(&collector->calls, &call);

	row->samples += arc->samples;
	row->period += period;
}

static void add_arc(struct collector *collector, const struct op_arc *arc, uint64_t period)
{
	const op_profile *profile = collector->profile;
	const struct op_site *sites = profile->session->sites.rows;
	const char *callee_image = op_profile_image(profile, sites[arc->callee].image)->name;
	const char *app = op_profile_app(profile, arc->context, sites[arc->caller].image);

	if (app && profile->class_of[arc->context] != OP_NONE &&
	    (!profile->options.exclude_dependent || callee_image == app))
		add_call(collector, arc, period, app,
			 profile->options.merge & OP_MERGE_LIB ? callee_image : app);
}

static void add_any_arc(struct collector *collector, const struct op_arc *arc, uint64_t period)
{
	add_call(collector, arc, period, NULL, NULL);
}

static void add_stacks(struct collector *collector, const op_call_tree *tree,
		       void (*add)(struct collector *, const struct op_arc *, uint64_t))
{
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
			add(collector,
			    &(struct op_arc){ .context = node->context,
					      .caller = stacks[stack->caller].site,
					      .callee = stack->site,
					      .samples = node->total.samples },
			    node->total.period);
	}
	op_table_clear(&pairs.base);
}

static GArray *finish(struct collector *collector)
{
	GArray *calls = g_array_new(false, false, sizeof(struct op_call));

	g_array_append_vals(calls, collector->calls.rows, collector->calls.len);
	op_table_clear(&collector->calls.base);
	return calls;
}

GArray *op_profile_calls(const op_profile *profile)
{
	g_autoptr(op_call_tree) tree = op_call_tree_unfiltered(profile);
	struct collector collector = { .profile = profile };

	op_table_init(&collector.calls, struct op_call, samples);
	for (uint32_t i = 0; i < profile->session->arcs.len; i++)
		add_arc(&collector, &profile->session->arcs.rows[i], 0);
	add_stacks(&collector, tree, add_arc);
	return finish(&collector);
}

GArray *op_profile_selected_calls(op_profile *profile)
{
	g_autoptr(op_call_tree) tree = op_call_tree_new(profile, OP_TREE_SPLIT);
	struct collector collector = { .profile = profile };

	op_table_init(&collector.calls, struct op_call, samples);
	for (uint32_t i = 0; i < profile->session->arcs.len; i++) {
		const struct op_arc *arc = &profile->session->arcs.rows[i];

		if (op_function_is_wanted(profile, profile->function_of[arc->callee]))
			add_arc(&collector, arc, 0);
	}
	add_stacks(&collector, tree, add_any_arc);
	return finish(&collector);
}
