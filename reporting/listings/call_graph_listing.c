#include "libop/profile/call_graph.h"
#include "libutil/error.h"
#include "reporting/listings/columns.h"
#include "reporting/text.h"

#define RULE "-------------------------------------------------------------------------------\n"

static void fit_side(op_columns *columns, const struct op_graph_side *side)
{
	for (unsigned i = 0; i < side->links->len; i++)
		op_columns_fit(columns, op_graph_link(side, i)->row);
}

static void write_side(op_columns *columns, const struct op_graph_side *side, bool backwards)
{
	g_autofree struct op_amount *running =
		g_new0(struct op_amount, columns->profile->classes->len);
	struct op_figures figures = {
		.wholes = columns->options->global_percent ? columns->totals : side->totals,
		.running = running,
	};

	for (unsigned i = 0; i < side->links->len; i++) {
		const struct op_graph_link *link =
			op_graph_link(side, backwards ? side->links->len - 1 - i : i);
		struct op_symbol_row row = *link->row;
		g_autofree char *self =
			link->is_self ? g_strconcat(row.name, " [self]", NULL) : NULL;

		row.name = self ? self : row.name;
		figures.counts = link->counts;
		op_columns_indent(columns);
		op_columns_write_symbol(columns, &row, &figures);
	}
}

void op_write_call_graph(FILE *out, op_profile *profile, const struct op_listing_options *options)
{
	g_autoptr(op_call_graph) graph = op_call_graph_new(profile, op_listing_parts(options),
							   options->threshold, &options->order);
	g_autofree struct op_amount *running = g_new0(struct op_amount, profile->classes->len);
	g_auto(op_columns) columns = { 0 };

	if (!op_profile_has_calls(profile))
		op_note(profile->warnings,
			"note: this session has no callers; operf --callgraph records them.");
	op_listing_explain_threshold(profile, options, graph->entries->len);
	op_columns_init(&columns, out, profile, options);
	for (unsigned i = 0; i < graph->entries->len; i++) {
		const struct op_graph_entry *entry = op_graph_entry(graph->entries, i);

		op_columns_fit(&columns, entry->row);
		fit_side(&columns, &entry->callers);
		fit_side(&columns, &entry->callees);
	}
	if (!options->no_header) {
		op_write_banner(out, profile, "");
		op_columns_write_headings(&columns);
	}
	fputs(RULE, out);
	for (unsigned i = 0; i < graph->entries->len; i++) {
		const struct op_graph_entry *entry = op_graph_entry(graph->entries, i);

		write_side(&columns, &entry->callers, true);
		op_columns_write_symbol(
			&columns, entry->row,
			&(struct op_figures){ entry->row->counts, columns.totals, running });
		write_side(&columns, &entry->callees, false);
		fputs(RULE, out);
	}
}
