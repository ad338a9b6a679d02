/* Counts events in some tasks or on some CPUs. */
#pragma once

#include "libop/event/event.h"
#include "pe_profiling/live/cpus.h"

/* The id of a reading that is of no single CPU or thread. */
#define OP_ANYWHERE (-1)

#define OP_NO_TASKS "No valid tasks to monitor -- quitting."

enum op_count_scope {
	OP_COUNT_COMMAND,   /* from its exec on, with all that it starts */
	OP_COUNT_PROCESSES, /* all their threads, with all that those start */
	OP_COUNT_THREADS,
	OP_COUNT_CPUS,
};

struct op_counting {
	/* Of struct op_event.  One without encodings is reported, but never counts. */
	GPtrArray *events;
	enum op_count_scope scope;
	GArray *ids;   /* of int: the command, processes, threads or CPUs */
	bool separate; /* a reading for each thread or CPU */
};

struct op_reading {
	int id;
	const struct op_event *event;
	uint64_t count;
	/* Nanoseconds in which it should have counted, and in which it had a counter. */
	uint64_t enabled, running;
	bool ran_earlier; /* it had a counter before the last reading */
};

typedef struct op_counters op_counters;

/* @counting must outlive the result.  Fails if an event can be opened nowhere. */
op_counters *op_counters_open(const struct op_counting *counting, GError **error);
void op_counters_free(op_counters *counters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_counters, op_counters_free)

/* NULL if the counters follow their tasks to any CPU.  Only CPUs in @wanted matter, or all for
 * NULL. */
op_cpu_watch *op_counters_watch_cpus(const op_counters *counters, const GArray *wanted);

/* Starts those that do not wait for an exec. */
void op_counters_start(const op_counters *counters);

/* What was counted since the last call: a GArray of struct op_reading, by id and then by event. */
GArray *op_counters_read(op_counters *counters, GError **error);
