/* The orders of opreport --sort. */
#include "libop/profile/symbol_rows.h"
#include "libutil/sort.h"
#include "libutil/text.h"

bool op_sort_order_parse(struct op_sort_order *order, const char *list, GError **error)
{
	static const char *const names[] = { "sample", "image", "app-name", "symbol",
					     "debug",  "vma",	NULL };
	g_auto(GStrv) words = op_split_list(list);
	unsigned count = 0;

	order->chosen = 0;
	for (char **word = words; *word; word++) {
		int key = op_choose(*word, names, "sort key", error);

		if (key < 0)
			return false;
		if (!(order->chosen & 1U << key))
			order->keys[count++] = key;
		order->chosen |= 1U << key;
	}
	for (int key = 0; key < OP_SORT_KEYS; key++)
		if (!(order->chosen & 1U << key))
			order->keys[count++] = key;
	return true;
}

static int compare_paths(const char *a, const char *b, const struct op_sort_order *order)
{
	if (a == b)
		return 0;
	if (!a || !b || order->whole_paths)
		return g_strcmp0(a, b);
	return strcmp(op_base_name(a), op_base_name(b));
}

static int compare_by(enum op_sort_key key, const struct op_symbol_row *a,
		      const struct op_symbol_row *b, const struct op_sort_order *order)
{
	int result;

	switch (key) {
	case OP_SORT_SAMPLE:
		if (a->inclusive && a->inclusive->weight != b->inclusive->weight)
			return OP_COMPARE(b->inclusive->weight, a->inclusive->weight);
		return OP_COMPARE(b->counts->weight, a->counts->weight);
	case OP_SORT_IMAGE:
		return compare_paths(a->image, b->image, order);
	case OP_SORT_APP:
		return compare_paths(a->app, b->app, order);
	case OP_SORT_SYMBOL:
		return strcmp(a->name, b->name);
	case OP_SORT_DEBUG:
		result = compare_paths(a->line.file, b->line.file, order);
		return result ? result : OP_COMPARE(a->line.line, b->line.line);
	default:
		return OP_COMPARE(a->address, b->address);
	}
}

int op_symbol_rows_compare(const struct op_symbol_row *a, const struct op_symbol_row *b,
			   const struct op_sort_order *order)
{
	int result = 0;

	for (int i = 0; !result && i < OP_SORT_KEYS; i++)
		result = compare_by(order->keys[i], a, b, order);
	return order->reverse ? -result : result;
}

static int compare_rows(const void *a, const void *b, void *order)
{
	return op_symbol_rows_compare(a, b, order);
}

void op_symbol_rows_sort(op_symbol_rows *rows, const struct op_sort_order *order)
{
	g_array_sort_with_data(rows->rows, compare_rows, (void *)order);
}
