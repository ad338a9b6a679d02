/* Changes events, where that keeps their meaning, into what this host lets this user have. */
#pragma once

#include "libop/event/event.h"

/*
 * Tries @event, in a task or on @whole_cpus.  Both modes may become user space, the precise level
 * may drop, and kinds of core that lack the event are left out.  Appends a phrase for each change
 * to @changes.  Returns 0, or the errno of the refusal.
 */
int op_fit_event(struct op_event *event, bool whole_cpus, GPtrArray *changes);

/* Appends the @changes, if there are any, to @notes as one line. */
void op_note_changes(const char *program, GPtrArray *changes, GPtrArray *notes);

/*
 * Fits each of @events for sampling: besides, cycles may become the clock, and too short a period
 * the shortest.  Appends one line on what was changed to @notes.  Fails on an event that cannot be
 * had.
 */
bool op_negotiate_events(GPtrArray *events, bool is_default, bool whole_cpus, GPtrArray *notes,
			 GError **error);
