/* A profile by function, each with those that called it and those that it called. */
#pragma once

#include "libop/profile/symbol_rows.h"

struct op_graph_link {
	const struct op_symbol_row *row;
	const struct op_amount *counts; /* one for each class */
	bool is_self;			/* among the callees, the function's own samples */
};

struct op_graph_side {
	GArray *links;		  /* of struct op_graph_link, most samples first */
	struct op_amount *totals; /* for each class; links below the threshold count too */
};

struct op_graph_entry {
	const struct op_symbol_row *row;
	struct op_graph_side callers, callees;
};

typedef struct op_call_graph {
	GArray *entries; /* of struct op_graph_entry */
	op_symbol_rows *symbols;
	op_tally arcs;
} op_call_graph;

/*
 * Symbol filters choose the entries, but not their links.  @threshold, a percentage of the first
 * class, drops entries by their own samples and links by their share of a side.
 */
op_call_graph *op_call_graph_new(op_profile *profile, unsigned parts, double threshold,
				 const struct op_sort_order *order);
void op_call_graph_free(op_call_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_call_graph, op_call_graph_free)

static inline struct op_graph_entry *op_graph_entry(const GArray *entries, unsigned index)
{
	return &g_array_index(entries, struct op_graph_entry, index);
}

static inline struct op_graph_link *op_graph_link(const struct op_graph_side *side, unsigned index)
{
	return &g_array_index(side->links, struct op_graph_link, index);
}
