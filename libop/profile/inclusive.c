#include "libop/profile/inclusive.h"

#include "libop/profile/call_tree.h"
#include "libutil/error.h"

bool op_profile_check_stacks(const op_profile *profile, GError **error)
{
	if (profile->session->arcs.len)
		return op_fail(error, OP_ERROR_INVALID,
			       "Inclusive totals need whole stacks, and OProfile's sample files "
			       "keep only pairs of caller and callee.\n"
			       "Use --callgraph, or record again with: operf --callgraph");
	return op_profile_has_calls(profile) ||
	       op_fail(error, OP_ERROR_INVALID,
		       "Inclusive totals need call stacks, and this session has none.\n"
		       "Record again with: operf --callgraph");
}

static struct op_amount amount_of(const op_profile *profile, const struct op_call_node *node)
{
	return op_class_amount(profile, node->class, node->total.samples, node->total.period);
}

/* False if the node's function is not selected. */
static bool add_node(op_inclusive_rows *rows, op_profile *profile, const struct op_call_node *node)
{
	const char *app = op_profile_app(profile, node->context,
					 op_profile_function(profile, node->function)->image);

	if (!app || !op_function_is_wanted(profile, node->function))
		return false;
	op_tally_add(&rows->totals, op_symbol_rows_add(rows->symbols, app, node->function), 0,
		     node->class, amount_of(profile, node));
	return true;
}

static void add_up(op_inclusive_rows *rows, op_profile *profile)
{
	g_autoptr(op_call_tree) tree = op_call_tree_unfiltered(profile);
	g_autoptr(GHashTable) apps = g_hash_table_new(NULL, NULL);
	g_autofree uint32_t *open_frames = g_new0(uint32_t, profile->functions->len);
	const struct op_call_node *nodes = tree->nodes.rows;

	for (struct op_call_walk walk = { 0 }; op_call_tree_step(tree, &walk);) {
		const struct op_call_node *node = &nodes[walk.node];

		if (walk.leaving)
			open_frames[node->function]--;
		else if (!open_frames[node->function]++ && add_node(rows, profile, node))
			g_hash_table_add(apps, (void *)node->app);
	}
	for (uint32_t i = nodes[OP_CALL_ROOT].first_child; i != OP_NONE; i = nodes[i].next_sibling)
		if (g_hash_table_contains(apps, nodes[i].app))
			op_amount_add(&rows->wholes[nodes[i].class], amount_of(profile, &nodes[i]));
}

static bool reaches(const op_inclusive_rows *rows, const struct op_amount *counts, double threshold)
{
	for (unsigned i = 0; i < rows->totals.classes; i++)
		if (op_share_reaches(counts[i].weight, rows->wholes[i].weight, threshold))
			return true;
	return false;
}

op_inclusive_rows *op_inclusive_rows_new(op_profile *profile, unsigned parts, double threshold)
{
	op_inclusive_rows *rows = g_new(op_inclusive_rows, 1);
	unsigned kept = 0;

	rows->symbols = op_symbol_rows_start(profile, parts);
	rows->wholes = g_new0(struct op_amount, profile->classes->len);
	op_tally_init(&rows->totals, profile->classes->len);
	add_up(rows, profile);
	op_symbol_rows_finish(rows->symbols, profile, parts, 0);
	for (uint32_t i = 0; i < rows->totals.keys.len; i++)
		op_symbol_row(rows->symbols, rows->totals.keys.rows[i].major)->inclusive =
			op_tally_counts(&rows->totals, i);
	for (unsigned i = 0; i < rows->symbols->rows->len; i++) {
		const struct op_symbol_row *row = op_symbol_row(rows->symbols, i);

		if (row->inclusive && reaches(rows, row->inclusive, threshold))
			*op_symbol_row(rows->symbols, kept++) = *row;
	}
	g_array_set_size(rows->symbols->rows, kept);
	return rows;
}

void op_inclusive_rows_free(op_inclusive_rows *rows)
{
	op_symbol_rows_free(rows->symbols);
	op_tally_clear(&rows->totals);
	g_free(rows->wholes);
	g_free(rows);
}
