/* The steps of op_profile_load(), in order. */
#pragma once

#include "libop/profile/profile.h"

/* Fills in event_of. */
void op_profile_join_periods(op_profile *profile);

/* Deals out the samples of each event in proportion to their periods.  Its total stays. */
void op_profile_even_periods(op_profile *profile);

/* Fills in the selected samples, with their classes still unset. */
void op_profile_select(op_profile *profile);
bool op_profile_selects_context(const op_profile *profile, uint32_t context);

void op_profile_classify(op_profile *profile);

/* Finds the function of each site. */
void op_profile_list_functions(op_profile *profile);
/* A runtime compiles one method again and again; the first symbol stands for them all. */
void op_profile_join_compilations(op_profile *profile);
/* Gives inlined calls in the @wanted images functions, sites and frames of their own. */
void op_profile_expand_inlined(op_profile *profile, const bool *wanted);

/* For each image, whether it is on a selected stack or on an arc.  The caller frees it. */
bool *op_profile_images_in_use(const op_profile *profile);

/* Why there is nothing to report, and what would help.  The caller frees the text. */
char *op_explain_no_samples(const op_session *session);
char *op_explain_no_selection(const op_profile *profile);
/* Call it before the symbol filters have dropped anything. */
char *op_explain_no_functions(op_profile *profile);
