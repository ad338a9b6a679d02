/* How opreport lays out its text. */
#pragma once

#include <stdio.h>

#include "libop/profile/symbol_rows.h"

struct op_listing_options {
	int no_header, long_filenames, global_percent;
	int show_address, debug_info, accumulated, details;
	int call_graph, inclusive, threads, spread;
	bool on_terminal; /* columns fit their names, and have styles */
	double threshold;
	struct op_sort_order order;
	const struct op_comparison *comparison; /* with --diff; the profile is its later side */
	op_profile *before; /* of a differential profile; the profile is its second part */
	const struct op_request *request; /* XML repeats it, */
	const char *const *arguments;	  /* and all that followed the program's name */
};

/* The enum op_row_parts that the options call for. */
unsigned op_listing_parts(const struct op_listing_options *options);

/* Adds a note to the profile's warnings if the threshold has left no @rows. */
void op_listing_explain_threshold(op_profile *profile, const struct op_listing_options *options,
				  unsigned rows);

void op_write_image_summary(FILE *out, op_profile *profile,
			    const struct op_listing_options *options);
void op_write_symbol_listing(FILE *out, op_profile *profile,
			     const struct op_listing_options *options);
void op_write_call_graph(FILE *out, op_profile *profile, const struct op_listing_options *options);
void op_write_thread_listing(FILE *out, op_profile *profile,
			     const struct op_listing_options *options);
void op_write_change_listing(FILE *out, const struct op_listing_options *options);
