/* The one tree that a flame graph draws, of a profile or of both sides of a comparison. */
#pragma once

#include "libop/profile/comparison.h"
#include "reporting/formats/export.h"

enum op_frame_kind {
	OP_FRAME_GROUP, /* no function: the root, a program, or a binary in a flat profile */
	OP_FRAME_PROGRAM,
	OP_FRAME_LIBRARY,
	OP_FRAME_KERNEL,
	OP_FRAME_GENERATED,
};

/* What a box stands for.  All inlined copies of a function are one frame. */
struct op_frame {
	const char *name, *image;
	uint32_t function; /* tells namesakes apart; OP_NONE where they are one */
	uint32_t is_inlined;
	/* The key ends here. */
	enum op_frame_kind kind;
};

/* Nodes are in depth-first order, so those below one are the next size - 1.  The root is first. */
struct op_flame_node {
	uint32_t frame, size;
};

/* The samples that a viewer can choose apart. */
struct op_series {
	uint32_t side, measure, task, zero;
};

struct op_flame_leaf {
	uint32_t node, series;
	/* The key ends here. */
	struct op_weight weight;
};

typedef struct op_flame {
	op_profile *profiles[OP_SIDES]; /* without a comparison, there is none before */
	const op_comparison *comparison;
	op_measures measures; /* of the later side */
	bool is_flat;	      /* for want of stacks, functions hang under their binaries */
	OP_TABLE(struct op_frame) frames;
	OP_TABLE(struct op_series) series;
	OP_TABLE(struct op_flame_leaf) leaves;
	struct op_flame_node *nodes;
	GStringChunk *strings;
	/* Of the later side: for each function on a selected stack, and for each selected. */
	uint32_t *frame_of, *series_of;
} op_flame;

/* @comparison may be NULL.  Both must outlive the result. */
op_flame *op_flame_new(op_profile *profile, const op_comparison *comparison);
void op_flame_free(op_flame *flame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_flame, op_flame_free)

/* The class of style sheets for a kind. */
const char *op_frame_kind_name(enum op_frame_kind kind);

/* The command that was recorded, or failing that the program; it lives as long as the profile. */
const char *op_flame_title(const op_flame *flame);
