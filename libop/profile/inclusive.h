/* A profile by function, each with the samples of all that it called. */
#pragma once

#include "libop/profile/symbol_rows.h"

typedef struct op_inclusive_rows {
	op_symbol_rows *symbols;  /* with .inclusive set, in no order */
	struct op_amount *wholes; /* for each class, all samples of the apps that have rows */
	op_tally totals;
} op_inclusive_rows;

/* Fails, with advice, unless the session has whole stacks. */
bool op_profile_check_stacks(const op_profile *profile, GError **error);

/*
 * A sample counts once for each function on its stack.  Filters on images and symbols choose the
 * rows, but take nothing out of their totals, and @threshold is a percentage of those.
 */
op_inclusive_rows *op_inclusive_rows_new(op_profile *profile, unsigned parts, double threshold);
void op_inclusive_rows_free(op_inclusive_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_inclusive_rows, op_inclusive_rows_free)
