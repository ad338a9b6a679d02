#include "libop/profile/call_tree.h"

struct known_stack {
	const char *app;
	uint32_t class, stack;
	uint32_t node;
};

struct builder {
	op_call_tree *tree;
	const op_profile *profile;
	OP_TABLE(struct known_stack) known;
	GArray *unknown; /* the stacks between a leaf and the first one that has a node */
};

static uint32_t add_node(op_call_tree *tree, const struct op_call_node *node)
{
	uint32_t fresh = tree->nodes.len, id = op_table_intern(&tree->nodes, node);
	struct op_call_node *nodes = tree->nodes.rows;

	if (id == fresh) {
		nodes[id].depth = nodes[node->parent].depth + 1;
		nodes[id].first_child = OP_NONE;
		nodes[id].next_sibling = nodes[node->parent].first_child;
		nodes[node->parent].first_child = id;
	}
	return id;
}

static uint32_t find_node(struct builder *builder, const struct op_selected *samples)
{
	const struct op_stack *stacks = builder->profile->session->stacks.rows;
	struct known_stack key = { samples->app, samples->class, samples->stack, OP_CALL_ROOT };
	struct op_call_node node = { .app = key.app,
				     .class = key.class,
				     .context = samples->context };

	for (; key.stack != OP_NONE; key.stack = stacks[key.stack].caller) {
		uint32_t id = op_table_find(&builder->known, &key);

		if (id != OP_NONE) {
			key.node = builder->known.rows[id].node;
			break;
		}
		g_array_append_val(builder->unknown, key.stack);
	}
	for (unsigned i = builder->unknown->len; i-- > 0;) {
		node.stack = key.stack = g_array_index(builder->unknown, uint32_t, i);
		node.parent = key.node;
		node.function = builder->profile->function_of[stacks[key.stack].site];
		key.node = add_node(builder->tree, &node);
		op_table_intern(&builder->known, &key);
	}
	g_array_set_size(builder->unknown, 0);
	return key.node;
}

static uint32_t add_samples(struct builder *builder, const struct op_selected *samples)
{
	uint32_t id = find_node(builder, samples);

	op_weight_add(&builder->tree->nodes.rows[id].self, op_selected_weight(samples));
	return id;
}

static struct builder start(const op_profile *profile)
{
	struct builder builder = { .tree = g_new0(op_call_tree, 1), .profile = profile };
	struct op_call_node root = { .parent = OP_NONE,
				     .function = OP_NONE,
				     .class = OP_NONE,
				     .first_child = OP_NONE,
				     .next_sibling = OP_NONE };

	builder.unknown = g_array_new(false, false, sizeof(uint32_t));
	op_table_init(&builder.known, struct known_stack, node);
	op_table_init(&builder.tree->nodes, struct op_call_node, context);
	op_table_intern(&builder.tree->nodes, &root);
	return builder;
}

static op_call_tree *finish(struct builder *builder)
{
	struct op_call_node *nodes = builder->tree->nodes.rows;

	for (uint32_t i = builder->tree->nodes.len - 1; i != OP_CALL_ROOT; i--) {
		op_weight_add(&nodes[i].total, nodes[i].self);
		op_weight_add(&nodes[nodes[i].parent].total, nodes[i].total);
	}
	op_table_clear(&builder->known.base);
	g_array_unref(builder->unknown);
	return builder->tree;
}

op_call_tree *op_call_tree_new(const op_profile *profile, enum op_call_tree_split split)
{
	struct builder builder = start(profile);

	builder.tree->node_of = g_new(uint32_t, profile->selected->len);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		struct op_selected samples = *op_profile_selected(profile, i);

		if (split == OP_TREE_MERGED) {
			samples.app = NULL;
			samples.class = OP_NONE;
		}
		builder.tree->node_of[i] = add_samples(&builder, &samples);
	}
	return finish(&builder);
}

op_call_tree *op_call_tree_unfiltered(const op_profile *profile)
{
	const op_session *session = profile->session;
	struct builder builder = start(profile);

	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		struct op_selected samples = {
			.app = op_context_task(session, count->context)->app,
			.class = profile->class_of[count->context],
			.context = count->context,
			.stack = count->stack,
			.samples = count->samples,
			.period = count->period,
		};

		if (samples.class != OP_NONE && samples.samples)
			add_samples(&builder, &samples);
	}
	return finish(&builder);
}

void op_call_tree_free(op_call_tree *tree)
{
	op_table_clear(&tree->nodes.base);
	g_free(tree->node_of);
	g_free(tree);
}

bool op_call_tree_step(const op_call_tree *tree, struct op_call_walk *walk)
{
	const struct op_call_node *node = &tree->nodes.rows[walk->node];
	uint32_t next = walk->leaving ? node->next_sibling : node->first_child;

	if (next != OP_NONE)
		*walk = (struct op_call_walk){ next, false };
	else
		*walk = (struct op_call_walk){ walk->leaving ? node->parent : walk->node, true };
	return walk->node != OP_CALL_ROOT;
}
