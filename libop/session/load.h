#pragma once

#include "libop/session/session.h"

/*
 * Reads the session in @dir, from its journal where that tells the whole story and else from its
 * sample files.  One that holds nothing yields an empty session.  Damage adds lines to @warnings.
 * @dir_name is for messages, and becomes the origin of each run.
 */
op_session *op_session_load(int dir, const char *dir_name, GPtrArray *warnings, GError **error);

/*
 * A copy of @found in which samples from OProfile have names, where their binaries are still as
 * they were.  After that, @found is good only for being freed.
 */
op_session *op_session_name_unchanged(op_session *found);
