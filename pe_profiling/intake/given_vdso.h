/* Holds a vdso that the user gives against all that a recording tells of its own. */
#pragma once

#include "libop/record/recording.h"
#include "libop/session/session.h"

/* Adds to the build ids of @recording one that @mmap has for the vdso. */
void op_vdso_list_mapped(op_recording *recording, const struct op_mmap *mmap);

/* Whether the recording has the build id of @vdso. */
bool op_vdso_is_listed(const op_recording *recording, const op_image *vdso);

/*
 * Fails unless @vdso is a whole vdso and may be the recorded one.  @known is one that is certain to
 * be that of its own ABI, or NULL.
 */
bool op_vdso_check(const op_image *vdso, const op_recording *recording, const op_image *known,
		   GError **error);

/* Fails if @site, in the mapping @mapped, shows that @vdso is not what was mapped there. */
bool op_vdso_check_site(const op_image *vdso, const op_recording *recording,
			const struct op_session_image *mapped, const struct op_site *site,
			GError **error);
