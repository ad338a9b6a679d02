/* How the share of each function changed from one profile to another. */
#pragma once

#include "libop/profile/symbol_rows.h"

typedef struct op_difference {
	/* With .changes set, in no order.  A function that is gone has its row from before. */
	op_symbol_rows *symbols;
	op_symbol_rows *before;
	double *changes;
} op_difference;

/* Fails unless the two have the same columns. */
bool op_profiles_check_comparable(const op_profile *before, const op_profile *after,
				  GError **error);

/* Keeps the rows whose first class changed by @threshold percent or more.  There are no details. */
op_difference *op_difference_new(op_profile *before, op_profile *after, unsigned parts,
				 double threshold);
void op_difference_free(op_difference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_difference, op_difference_free)
