/* Opens events, and explains why one cannot be opened. */
#pragma once

#include "libop/event/event.h"

/*
 * perf_event_open(), closed on exec.  Bits of @attr that we can do without are dropped if the
 * kernel does not know them.  -1 with errno on failure.
 */
int op_perf_open(struct perf_event_attr *attr, int pid, int cpu);

int op_perf_paranoia(void);

/* The true cause of @number, an errno from opening @event.  Always false. */
bool op_perf_explain(const struct op_event *event, int number, GError **error);

/* The numbers of the online CPUs, as a GArray of int. */
GArray *op_online_cpus(GError **error);

/* Lets this process, and no child that it already has, open all the descriptors that it may. */
void op_raise_descriptor_limit(void);
