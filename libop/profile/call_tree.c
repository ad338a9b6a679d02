#include "libop/profile/call_tree.h"

struct known_stack {
	const char *app;
	uint64_t stack;
	uint32_t node;
};

struct builder {
	op_call_tree *tree;
	const op_profile *profile;
	OP_TABLE(struct known_stack) known;
	GArray *unknown; /* the stacks between a leaf and the first one that has a node */
};

static uint32_t add_node(op_call_tree *tree, const char *app, uint32_t parent, uint32_t function)
{
	struct op_call_node node = { app, parent, function, .first_child = OP_NONE,
				     .next_sibling = OP_NONE };
	uint32_t fresh = tree->nodes.len, id = op_table_intern(&tree->nodes, &node);
	struct op_call_node *nodes = tree->nodes.rows;

	if (id == fresh && parent != OP_NONE) {
		nodes[id].depth = nodes[parent].depth + 1;
		nodes[id].next_sibling = nodes[parent].first_child;
		nodes[parent].first_child = id;
	}
	return id;
}

static uint32_t node_of_stack(struct builder *builder, const char *app, uint32_t stack)
{
	const struct op_stack *stacks = builder->profile->session->stacks.rows;
	struct known_stack key = { .app = app, .node = OP_CALL_ROOT };

	for (; stack != OP_NONE; stack = stacks[stack].caller) {
		uint32_t id;

		key.stack = stack;
		id = op_table_find(&builder->known, &key);
		if (id != OP_NONE) {
			key.node = builder->known.rows[id].node;
			break;
		}
		g_array_append_val(builder->unknown, stack);
	}
	for (unsigned i = builder->unknown->len; i-- > 0;) {
		key.stack = g_array_index(builder->unknown, uint32_t, i);
		key.node = add_node(builder->tree, app, key.node,
				    builder->profile->function_of[stacks[key.stack].site]);
		op_table_intern(&builder->known, &key);
	}
	g_array_set_size(builder->unknown, 0);
	return key.node;
}

static void add_weight(struct op_weight *sum, struct op_weight more)
{
	sum->samples += more.samples;
	sum->period += more.period;
}

static void add_up(op_call_tree *tree)
{
	for (uint32_t i = tree->nodes.len; i-- > 0;) {
		struct op_call_node *node = &tree->nodes.rows[i];

		add_weight(&node->total, node->self);
		if (i != OP_CALL_ROOT)
			add_weight(&tree->nodes.rows[node->parent].total, node->total);
	}
}

op_call_tree *op_call_tree_new(const op_profile *profile, enum op_call_tree_split split)
{
	op_call_tree *tree = g_new(op_call_tree, 1);
	g_autoptr(GArray) unknown = g_array_new(false, false, sizeof(uint32_t));
	struct builder builder = { .tree = tree, .profile = profile, .unknown = unknown };

	op_table_init(&tree->nodes, struct op_call_node, first_child);
	op_table_init(&builder.known, struct known_stack, node);
	add_node(tree, NULL, OP_NONE, OP_NONE);
	tree->node_of = g_new(uint32_t, profile->selected->len);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);

		tree->node_of[i] =
			node_of_stack(&builder, split == OP_TREE_SPLIT_APPS ? selected->app : NULL,
				      selected->stack);
		add_weight(&tree->nodes.rows[tree->node_of[i]].self,
			   (struct op_weight){ selected->samples, selected->period });
	}
	add_up(tree);
	op_table_clear(&builder.known.base);
	return tree;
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
