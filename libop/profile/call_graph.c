#include "libop/profile/call_graph.h"

#include "libop/profile/calls.h"
#include "libutil/sort.h"

static struct op_graph_side new_side(unsigned classes)
{
	return (struct op_graph_side){ g_array_new(false, false, sizeof(struct op_graph_link)),
				       g_new0(struct op_amount, classes) };
}

static void clear_entry(void *data)
{
	struct op_graph_entry *entry = data;

	g_array_unref(entry->callers.links);
	g_array_unref(entry->callees.links);
	g_free(entry->callers.totals);
	g_free(entry->callees.totals);
}

/* The key of an arc is the ids of its two rows. */
static void count_arcs(op_call_graph *graph, const op_profile *profile)
{
	g_autoptr(GArray) calls = op_profile_calls(profile);

	for (unsigned i = 0; i < calls->len; i++) {
		const struct op_call *call = &g_array_index(calls, struct op_call, i);
		uint32_t caller = op_symbol_rows_add(graph->symbols, call->caller_app,
						     profile->function_of[call->caller]);
		uint32_t callee = op_symbol_rows_add(graph->symbols, call->callee_app,
						     profile->function_of[call->callee]);

		op_tally_add(&graph->arcs, caller, callee, call->class,
			     op_class_amount(profile, call->class, call->samples, call->period));
	}
}

static void add_link(struct op_graph_side *side, struct op_graph_link link, unsigned classes)
{
	g_array_append_val(side->links, link);
	for (unsigned i = 0; i < classes; i++)
		op_amount_add(&side->totals[i], link.counts[i]);
}

static void link_entries(op_call_graph *graph)
{
	unsigned classes = graph->arcs.classes;

	for (unsigned i = 0; i < graph->symbols->rows->len; i++) {
		const struct op_symbol_row *row = op_symbol_row(graph->symbols, i);
		struct op_graph_entry entry = { row, new_side(classes), new_side(classes) };

		add_link(&entry.callees, (struct op_graph_link){ row, row->counts, true }, classes);
		g_array_append_val(graph->entries, entry);
	}
	for (uint32_t i = 0; i < graph->arcs.keys.len; i++) {
		const struct op_tally_key *key = &graph->arcs.keys.rows[i];
		struct op_graph_entry *caller = op_graph_entry(graph->entries, key->major);
		struct op_graph_entry *callee = op_graph_entry(graph->entries, key->minor);
		const struct op_amount *counts = op_tally_counts(&graph->arcs, i);

		add_link(&caller->callees, (struct op_graph_link){ callee->row, counts, false },
			 classes);
		add_link(&callee->callers, (struct op_graph_link){ caller->row, counts, false },
			 classes);
	}
}

static int compare_links(const void *first, const void *second)
{
	const struct op_graph_link *a = first, *b = second;

	return a->counts->weight != b->counts->weight ?
		       OP_COMPARE(b->counts->weight, a->counts->weight) :
		       strcmp(a->row->name, b->row->name);
}

static void trim_side(struct op_graph_side *side, double threshold)
{
	unsigned kept = 0;

	g_array_sort(side->links, compare_links);
	while (kept < side->links->len &&
	       op_share_reaches(op_graph_link(side, kept)->counts->weight, side->totals->weight,
				threshold))
		kept++;
	g_array_set_size(side->links, kept);
}

static void trim_entries(op_call_graph *graph, op_profile *profile, double threshold)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < graph->entries->len; i++) {
		struct op_graph_entry entry = *op_graph_entry(graph->entries, i);

		if (!op_function_is_wanted(profile, entry.row->function) ||
		    !op_share_reaches(entry.row->counts->weight, op_class_total(profile, 0).weight,
				      threshold)) {
			clear_entry(&entry);
			continue;
		}
		trim_side(&entry.callers, threshold);
		trim_side(&entry.callees, threshold);
		*op_graph_entry(graph->entries, kept++) = entry;
	}
	g_array_set_size(graph->entries, kept);
}

static int compare_entries(const void *a, const void *b, void *order)
{
	return op_symbol_rows_compare(((const struct op_graph_entry *)a)->row,
				      ((const struct op_graph_entry *)b)->row, order);
}

op_call_graph *op_call_graph_new(op_profile *profile, unsigned parts, double threshold,
				 const struct op_sort_order *order)
{
	op_call_graph *graph = g_new(op_call_graph, 1);

	graph->entries = g_array_new(false, false, sizeof(struct op_graph_entry));
	graph->symbols = op_symbol_rows_start(profile, parts);
	op_tally_init(&graph->arcs, profile->classes->len);
	count_arcs(graph, profile);
	op_symbol_rows_finish(graph->symbols, profile, parts, 0);
	link_entries(graph);
	trim_entries(graph, profile, threshold);
	g_array_set_clear_func(graph->entries, clear_entry);
	g_array_sort_with_data(graph->entries, compare_entries, (void *)order);
	return graph;
}

void op_call_graph_free(op_call_graph *graph)
{
	g_array_unref(graph->entries);
	op_symbol_rows_free(graph->symbols);
	op_tally_clear(&graph->arcs);
	g_free(graph);
}
