/* The tables that ocount prints.  @readings are of struct op_reading. */
#pragma once

#include "pe_profiling/ocount/ocount_options.h"

/* @duration is in nanoseconds. */
void ocount_print_total(FILE *out, const ocount_options *options, const GArray *readings,
			int64_t duration);

/* @now is in nanoseconds since the epoch. */
void ocount_print_interval(FILE *out, const ocount_options *options, const GArray *readings,
			   int64_t now);
