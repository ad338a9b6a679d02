#pragma once

#include "libop/profile/profile.h"
#include "reporting/oparchive/archive.h"

/*
 * Puts what @profile selects of the session at @path into @archive, in place of any session of that
 * name.  @profile may be of several sessions.
 */
bool op_archive_session(op_archive *archive, const op_profile *profile, const char *path,
			GError **error);
