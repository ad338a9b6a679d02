/* How opreport lays out its text. */
#pragma once

#include <stdio.h>

#include "libop/profile/symbol_rows.h"

struct op_listing_options {
	int no_header, long_filenames, global_percent;
	int show_address, debug_info, accumulated, details;
	double threshold;
	struct op_sort_order order;
	const struct op_comparison *comparison; /* with --diff; the profile is its later side */
};

void op_write_image_summary(FILE *out, op_profile *profile,
			    const struct op_listing_options *options);
void op_write_symbol_listing(FILE *out, op_profile *profile,
			     const struct op_listing_options *options);
void op_write_change_listing(FILE *out, const struct op_listing_options *options);
