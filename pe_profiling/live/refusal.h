/* Explains why the kernel refuses an event, and what would help. */
#pragma once

#include "libop/event/event.h"

/* kernel.perf_event_paranoid. */
int op_perf_paranoia(void);

/* Fails, with the remedy, if this user may not watch whole CPUs. */
bool op_perf_check_system_wide(GError **error);

/* The true cause of @number, an errno from opening @event.  The caller frees it. */
char *op_perf_cause(const struct op_event *event, int number);

/* The same as an error.  Always false. */
bool op_perf_explain(const struct op_event *event, int number, GError **error);

/* Whether an errno says that the host has no such counter, rather than that we may not use it. */
bool op_is_absence(int number);
