/* Finds and reads the sessions that a report is about. */
#pragma once

#include "libop/profile/spec.h"
#include "libop/session/session.h"

/* Where OProfile once kept all sessions, and where an archive has them. */
#define OP_SYSTEM_SESSION_DIR "/var/lib/oprofile"

/* The absolute directory above samples/: the archive's, else @session_dir, else the default. */
char *op_find_session_dir(const op_spec *spec, const char *session_dir);

/* The paths of the sessions that @spec names, under its own directories or else @session_dir. */
GStrv op_list_sessions(const op_spec *spec, const char *session_dir);

/* Adds up @paths by build id.  Losses, damage and unfinished runs add lines to @warnings. */
op_session *op_load_sessions(char *const *paths, GPtrArray *warnings, GError **error);
