/* What it takes to make a profile again elsewhere. */
#pragma once

#include "libop/profile/profile.h"

/* A new session of the samples that @profile selects from the session at the path @origin. */
op_session *op_profile_extract(const op_profile *profile, const char *origin);

/* For each image, whether it is selected and has samples or callers.  The caller frees it. */
bool *op_profile_selected_images(const op_profile *profile);
