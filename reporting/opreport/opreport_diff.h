/* opreport --diff: which session is the earlier one, and whether the change is to be failed. */
#pragma once

#include "libop/profile/comparison.h"

/* The exit status of --fail-above; 1 is that of an error. */
#define OPREPORT_STATUS_REGRESSED 2

/* The specification of the earlier side, from that of the later and the value of --diff. */
GStrv opreport_baseline_words(char *const *words, const char *baseline);

/* Refuses "--diff DIR", which could mean --diff=DIR as well as the two sessions in DIR. */
bool opreport_check_diff_word(const char *const *arguments, GError **error);

/* Refuses a @limit if the filters left no samples on either side, or lost ones would decide. */
bool opreport_check_limit(const op_comparison *comparison, double limit, GError **error);

/* Says so on standard error if the total rose by more than @limit percent, and beyond noise. */
bool opreport_has_regressed(const op_comparison *comparison, double limit);
