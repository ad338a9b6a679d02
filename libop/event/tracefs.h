/* The kernel's tracepoints, as tracefs has them: at $TRACEFS_PATH, else wherever it is mounted. */
#pragma once

#include "libop/event/event.h"

/*
 * Appends a struct op_event to @events for each tracepoint that the shell patterns match.  Fails,
 * with the remedy, if tracefs is missing or closed to this user.
 */
bool op_tracefs_find(const char *subsystem, const char *name, GPtrArray *events, GError **error);

bool op_tracefs_list(op_event_visitor *visit, void *data, GError **error);
