#pragma once

#include "libop/profile/profile.h"

/*
 * Reads what @spec selects.  @spec, the contents of @options, and @warnings, to which lines are
 * added now and whenever a binary is needed, must outlive the profile.  Selecting nothing is an
 * error.
 */
op_profile *op_profile_load(const op_spec *spec, const struct op_profile_options *options,
			    GPtrArray *warnings, GError **error);
