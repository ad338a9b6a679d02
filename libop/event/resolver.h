/* Turns what the user typed into what the kernel is asked for. */
#pragma once

#include "libop/event/event.h"

/* Finds events by name.  It needs no counters, and reads tables and sysfs only as names ask. */
typedef struct op_resolver op_resolver;

/*
 * For the CPU @cpuid, in perf's form; NULL means $PERF_CPUID, else this host's.  PMUs are those
 * under $SYSFS_PATH, else /sys.
 */
op_resolver *op_resolver_new(const char *cpuid);
void op_resolver_free(op_resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_resolver, op_resolver_free)

enum op_event_use {
	OP_FOR_SAMPLING, /* name:count:unitmask:kernel:user */
	OP_FOR_STACKS,	 /* the same, with higher minimum counts */
	OP_FOR_COUNTING, /* name:unitmask:kernel:user */
};

/*
 * Resolves comma-separated lists of specifications (see doc/events.md) into an array of struct
 * op_event, without repeats.  No list at all means CPU cycles.
 */
GPtrArray *op_resolve_events(op_resolver *resolver, char *const *lists, enum op_event_use use,
			     GError **error);

/* The events that come from no CPU's table. */
enum op_event_family {
	OP_EVENTS_SOFTWARE,
	OP_EVENTS_HARDWARE, /* the kernel's generic ones */
	OP_EVENTS_CACHE,
	OP_EVENTS_SYSFS, /* named pmu/alias/, once for all instances of a PMU */
	OP_EVENTS_TRACEPOINT,
};

/* Only tracepoints can fail, and then @error says how to get them. */
bool op_list_events(op_resolver *resolver, enum op_event_family family, op_event_visitor *visit,
		    void *data, GError **error);
