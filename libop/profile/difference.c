#include "libop/profile/difference.h"

#include <inttypes.h>
#include <math.h>

#include "libutil/error.h"
#include "libutil/sort.h"

#define INCOMPATIBLE "profile classes are incompatible: "

bool op_profiles_check_comparable(const op_profile *before, const op_profile *after, GError **error)
{
	if (before->classes->len != after->classes->len || before->axes != after->axes)
		return op_fail(error, OP_ERROR_INVALID,
			       INCOMPATIBLE "the two differ in their columns (%u and %u).\n"
					    "Add --merge=cpu,tgid, or choose one event with event:",
			       before->classes->len, after->classes->len);
	for (unsigned i = 0; i < before->classes->len; i++) {
		const struct op_class *a = op_profile_class(before, i);
		const struct op_class *b = op_profile_class(after, i);

		if (strcmp(a->event_name, b->event_name) != 0 || a->count != b->count)
			return op_fail(error, OP_ERROR_INVALID,
				       INCOMPATIBLE "one counted %s:%" PRIu64
						    " and the other %s:%" PRIu64
						    ".\nRecord both with the same --events.",
				       a->event_name, a->count, b->event_name, b->count);
	}
	return true;
}

static int compare_names(const struct op_symbol_row *a, const struct op_symbol_row *b)
{
	int result = strcmp(a->name, b->name);

	result = result ? result : strcmp(a->image_path, b->image_path);
	return result ? result : strcmp(a->app, b->app);
}

static int compare_places(const struct op_symbol_row *a, const struct op_symbol_row *b)
{
	int result = compare_names(a, b);

	return result ? result : OP_COMPARE(a->address, b->address);
}

static int compare_rows(const void *a, const void *b)
{
	return compare_places(a, b);
}

struct pairing {
	const op_symbol_rows *before, *after;
	const struct op_amount **earlier; /* for each row after, its counts before, or NULL */
	bool *taken;			  /* for each row before */
};

static void pair_up(struct pairing *pairing,
		    int (*compare)(const struct op_symbol_row *, const struct op_symbol_row *))
{
	for (unsigned a = 0, b = 0;
	     a < pairing->before->rows->len && b < pairing->after->rows->len;) {
		const struct op_symbol_row *old = op_symbol_row(pairing->before, a);
		int order = pairing->taken[a]	? -1 :
			    pairing->earlier[b] ? 1 :
						  compare(old, op_symbol_row(pairing->after, b));

		if (!order) {
			pairing->taken[a] = true;
			pairing->earlier[b] = old->counts;
		}
		a += order <= 0;
		b += order >= 0;
	}
}

static double change_in_share(uint64_t old, uint64_t old_whole, uint64_t now, uint64_t new_whole)
{
	/* Cross products, so that equal shares give exactly zero. */
	double was = (double)old * (double)new_whole, is = (double)now * (double)old_whole;

	if (!old)
		return now ? INFINITY : 0;
	return now ? (is - was) / was * 100 : -100;
}

static void find_changes(op_difference *difference, const op_profile *before,
			 const op_profile *after)
{
	unsigned classes = after->classes->len, present = difference->symbols->rows->len;
	g_autofree const struct op_amount **earlier = g_new0(const struct op_amount *, present);
	g_autofree bool *taken = g_new0(bool, difference->before->rows->len);
	struct pairing pairing = { difference->before, difference->symbols, earlier, taken };

	/* Static functions may share a name; those that moved pair up in address order. */
	pair_up(&pairing, compare_places);
	pair_up(&pairing, compare_names);
	for (unsigned i = 0; i < difference->before->rows->len; i++)
		if (!taken[i])
			g_array_append_vals(difference->symbols->rows,
					    op_symbol_row(difference->before, i), 1);
	difference->changes = g_malloc_n(difference->symbols->rows->len, classes * sizeof(double));
	for (unsigned i = 0; i < difference->symbols->rows->len; i++) {
		struct op_symbol_row *row = op_symbol_row(difference->symbols, i);
		double *changes = difference->changes + (size_t)i * classes;

		row->changes = changes;
		for (unsigned j = 0; j < classes; j++)
			changes[j] = i >= present ? -INFINITY :
				     !earlier[i]  ? INFINITY :
						    change_in_share(earlier[i][j].weight,
								    op_class_total(before, j).weight,
								    row->counts[j].weight,
								    op_class_total(after, j).weight);
	}
}

op_difference *op_difference_new(op_profile *before, op_profile *after, unsigned parts,
				 double threshold)
{
	op_difference *difference = g_new(op_difference, 1);
	op_symbol_rows *rows = op_symbol_rows_new(after, parts, 0);
	unsigned kept = 0;

	difference->symbols = rows;
	difference->before = op_symbol_rows_new(before, parts, 0);
	g_array_sort(rows->rows, compare_rows);
	g_array_sort(difference->before->rows, compare_rows);
	find_changes(difference, before, after);
	for (unsigned i = 0; i < rows->rows->len; i++)
		if (fabs(*op_symbol_row(rows, i)->changes) >= threshold)
			*op_symbol_row(rows, kept++) = *op_symbol_row(rows, i);
	g_array_set_size(rows->rows, kept);
	return difference;
}

void op_difference_free(op_difference *difference)
{
	op_symbol_rows_free(difference->symbols);
	op_symbol_rows_free(difference->before);
	g_free(difference->changes);
	g_free(difference);
}
