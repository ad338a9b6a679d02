/* Opens events, on whatever kernel this is. */
#pragma once

#include "libop/event/event.h"

/*
 * perf_event_open(), closed on exec.  Bits of @attr that we can do without are dropped if the
 * kernel or the PMU rejects them.  @encoding, if not NULL, is the one that @attr was made from.
 * -1 with errno on failure.
 */
int op_perf_open(struct perf_event_attr *attr, const struct op_encoding *encoding, int pid,
		 int cpu);

/* The same, under the open event @leader. */
int op_perf_open_in_group(struct perf_event_attr *attr, const struct op_encoding *encoding, int pid,
			  int cpu, int leader);

/* Opens and closes it, with the leader that it may need.  Returns 0 or the errno. */
int op_perf_try(struct perf_event_attr attr, const struct op_encoding *encoding, int pid, int cpu);

/* @like, but of an event that anyone may open and that never happens. */
struct perf_event_attr op_perf_dummy(struct perf_event_attr like);

/* Lets this process, and no child that it already has, open and lock all that it may. */
void op_raise_limits(void);
