#pragma once

#include "libop/event/event.h"

/*
 * Changes each of @events, where that keeps its meaning, into what this host lets this user sample:
 * cycles into the clock, both modes into user space, too short a period into the shortest.
 * Appends one line on what was changed to @notes.  Fails on an event that cannot be had.
 */
bool op_negotiate_events(GPtrArray *events, bool is_default, GPtrArray *notes, GError **error);
