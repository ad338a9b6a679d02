/* A profile by app and function, and each function by address. */
#pragma once

#include "libop/profile/profile.h"
#include "libop/profile/tally.h"

struct op_detail {
	uint64_t address;
	const struct op_amount *counts; /* one for each class */
	uint32_t site, tally_id;
	struct op_source_line line;
};

struct op_symbol_row {
	const char *app, *image;
	const char *image_path; /* the same in every run: an anonymous image has only its label */
	const char *name;	/* demangled */
	uint64_t address;
	uint32_t function;
	const struct op_amount *counts;	   /* one for each class */
	const struct op_amount *inclusive; /* likewise, with those of its callees; or NULL */
	/* Likewise, in percent of an earlier share, with infinities for new and gone; or NULL. */
	const double *changes;
	struct op_source_line line;
	GArray *details; /* of struct op_detail, by address; NULL unless asked for */
};

typedef struct op_symbol_rows {
	GArray *rows; /* of struct op_symbol_row */
	op_tally row_counts, detail_counts;
} op_symbol_rows;

enum op_row_parts {
	OP_ROWS_DETAILS = 1 << 0,
	OP_ROWS_LINES = 1 << 1,
};

/*
 * The rows in which some class has at least @threshold percent of its samples, in no order.  Their
 * strings live as long as @profile.
 */
op_symbol_rows *op_symbol_rows_new(op_profile *profile, unsigned parts, double threshold);
/*
 * The same in steps, between which rows with no samples can be added.  The id of a row stays its
 * index unless @threshold drops any.
 */
op_symbol_rows *op_symbol_rows_start(const op_profile *profile, unsigned parts);
uint32_t op_symbol_rows_add(op_symbol_rows *rows, const char *app, uint32_t function);
void op_symbol_rows_finish(op_symbol_rows *rows, op_profile *profile, unsigned parts,
			   double threshold);
void op_symbol_rows_free(op_symbol_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_symbol_rows, op_symbol_rows_free)

static inline struct op_symbol_row *op_symbol_row(const op_symbol_rows *rows, unsigned index)
{
	return &g_array_index(rows->rows, struct op_symbol_row, index);
}

/* Takes out of @profile, and its totals, the samples of the rows that do not reach @threshold. */
void op_profile_drop_below(op_profile *profile, double threshold);

enum op_sort_key {
	OP_SORT_SAMPLE,
	OP_SORT_IMAGE,
	OP_SORT_APP,
	OP_SORT_SYMBOL,
	OP_SORT_DEBUG,
	OP_SORT_ADDRESS,
	OP_SORT_KEYS,
};

struct op_sort_order {
	enum op_sort_key keys[OP_SORT_KEYS];
	unsigned chosen; /* a bit for each key that was asked for */
	bool reverse, whole_paths;
};

/* The keys in @list, which may be NULL, come first. */
bool op_sort_order_parse(struct op_sort_order *order, const char *list, GError **error);

int op_symbol_rows_compare(const struct op_symbol_row *a, const struct op_symbol_row *b,
			   const struct op_sort_order *order);
void op_symbol_rows_sort(op_symbol_rows *rows, const struct op_sort_order *order);
