/* Who called whom: OProfile's arcs, and the same drawn from whole stacks. */
#pragma once

#include "libop/profile/profile.h"

/* The samples that were taken while one call was under way. */
struct op_call {
	const char *caller_app, *callee_app; /* they differ only if libraries are merged */
	uint32_t caller, callee;	     /* sites: the return address, and one in the callee */
	uint32_t class, zero;
	/* The key ends here. */
	uint64_t samples, period; /* OProfile's arcs have no period */
};

/*
 * The distinct struct op_call whose caller is in a selected image; symbol filters do not apply.
 * @profile must have functions.
 *
 * A stack counts once for each pair of functions, however deep their recursion, and at one of the
 * pairs of sites that join them.  OProfile's arcs come as they were stored: once for each frame.
 */
GArray *op_profile_calls(const op_profile *profile);

/*
 * The calls on the stacks of the selected samples alone, wherever the caller is, so that they add
 * up to those samples.  Their apps mean nothing.  OProfile's arcs are filtered by their callee.
 */
GArray *op_profile_selected_calls(op_profile *profile);
