/* Event lists in JSON, as Intel's perfmon and the kernel's pmu-events have them. */
#pragma once

#include "libop/event/table_builder.h"

typedef struct op_vendor_events {
	GHashTable *builders; /* from the name of a core PMU to its op_table_builder */
	GHashTable *standard; /* what ArchStdEvent may refer to */
	bool x86;
} op_vendor_events;

op_vendor_events *op_vendor_events_new(bool x86);
void op_vendor_events_free(op_vendor_events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_vendor_events, op_vendor_events_free)

/*
 * Adds the core events of the file at @path, for @pmu unless they name their own.  Metrics and
 * uncore events are passed over.  With no @pmu, they only become known to later ArchStdEvent.
 */
bool op_vendor_events_read(op_vendor_events *events, const char *path, const char *pmu,
			   GError **error);
