/* A profile by app, and each app by image. */
#pragma once

#include "libop/profile/profile.h"
#include "libop/profile/tally.h"

struct op_image_row {
	const char *name;
	const struct op_amount *counts; /* one for each class */
	uint32_t tally_id;
	uint32_t rank;	/* among the images of an app, for ties */
	GArray *images; /* in an app's row: of struct op_image_row */
};

typedef struct op_image_rows {
	GArray *apps; /* of struct op_image_row */
	op_tally tally;
} op_image_rows;

/* Both levels are sorted by the first class, most samples first unless @reverse. */
op_image_rows *op_image_rows_new(const op_profile *profile, bool reverse);
void op_image_rows_free(op_image_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_image_rows, op_image_rows_free)
