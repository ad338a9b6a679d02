/* The selected stacks as a tree of functions, outermost first.  It is built in linear time. */
#pragma once

#include "libop/profile/tally.h"

/* The top of every tree.  It has no function, and its total is that of the profile. */
#define OP_CALL_ROOT 0

struct op_call_node {
	const char *app; /* NULL unless the tree is split */
	uint32_t parent; /* always a lower id; OP_NONE for the root */
	uint32_t function;
	uint32_t class, zero; /* OP_NONE unless the tree is split */
	/* The key ends here. */
	uint32_t context, stack;	    /* the first that led here */
	uint32_t first_child, next_sibling; /* in no order; OP_NONE ends them */
	uint32_t depth;			    /* the root has 0 */
	struct op_weight self, total; /* over its classes, which must be of one event to add up */
};

typedef struct op_call_tree {
	OP_TABLE(struct op_call_node) nodes;
	uint32_t *node_of; /* for each of the profile's selected: where its stack ends */
} op_call_tree;

enum op_call_tree_split {
	OP_TREE_MERGED,
	OP_TREE_SPLIT, /* no node has samples of two apps or two classes */
};

/* @profile must have functions.  A sample without a stack hangs directly under the root. */
op_call_tree *op_call_tree_new(const op_profile *profile, enum op_call_tree_split split);
/*
 * The same of all samples in the profile's classes, whatever image or function they fell in: a
 * selected function may be further up their stacks.  It is split, and has no node_of.
 */
op_call_tree *op_call_tree_unfiltered(const op_profile *profile);
void op_call_tree_free(op_call_tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_call_tree, op_call_tree_free)

/* A depth-first walk, which needs no stack however deep the tree is.  Start it zeroed. */
struct op_call_walk {
	uint32_t node;
	bool leaving; /* each node but the root is entered, and left after all below it */
};

/* Takes one step; false when the walk is over. */
bool op_call_tree_step(const op_call_tree *tree, struct op_call_walk *walk);
