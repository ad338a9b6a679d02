/* Writes event files. */
#pragma once

#include "libop/event/event_table.h"

/* Writes the two files into @directory under @base, making what is missing. */
bool op_event_table_save(const op_event_table *table, const char *base, const char *directory,
			 GError **error);
