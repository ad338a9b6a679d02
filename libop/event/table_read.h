/* Finds and reads event files. */
#pragma once

#include "libop/event/event_table.h"

/* Puts the place of a fault in a file before the cause that @error gives. */
void op_blame_line(GError **error, const char *path, unsigned line);

/* $OPROFILE_EVENTS_DIR, or NULL. */
const char *op_events_base_override(void);

/* Whether our data directory is needed, and is not there. */
bool op_event_files_are_missing(void);

/* Reads @directory under @base.  NULL means $OPROFILE_EVENTS_DIR, else our data directory. */
op_event_table *op_event_table_read(const char *base, const char *directory, GError **error);
bool op_event_table_exists(const char *base, const char *directory);
