/* The file that gprof reads: a histogram of one binary, and the arcs inside it. */
#pragma once

#include <stdio.h>

#include "libop/profile/profile.h"

/* The samples of one class in one image. */
struct op_gmon_subject {
	uint32_t class, image;
	unsigned address_size; /* 4 or 8 */
};

/*
 * @profile must have functions, and samples of @subject.  Functions with less than @threshold
 * percent of those are left out of the histogram.
 */
void op_write_gmon(FILE *out, const op_profile *profile, const struct op_gmon_subject *subject,
		   double threshold);
