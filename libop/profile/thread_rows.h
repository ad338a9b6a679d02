/* A profile by thread. */
#pragma once

#include "libop/profile/profile.h"
#include "libop/profile/tally.h"

struct op_thread_row {
	const struct op_task *task;	/* its last program and name */
	const struct op_amount *counts; /* one for each class */
};

typedef struct op_thread_rows {
	GArray *rows; /* of struct op_thread_row, most samples of the first class first */
	op_tally tally;
} op_thread_rows;

/* Fails, with advice, if some selected samples do not say which thread they are of. */
bool op_profile_check_threads(const op_profile *profile, GError **error);

op_thread_rows *op_thread_rows_new(const op_profile *profile);
void op_thread_rows_free(op_thread_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_thread_rows, op_thread_rows_free)
