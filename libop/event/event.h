/* Turns what the user typed into what the kernel is asked for. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* How often the clock ticks when no count is given: 4,000 times a second. */
#define OP_DEFAULT_CLOCK_PERIOD 250000

struct op_event {
	char *name; /* as its table spells it */
	char *description, *mask_description;
	uint32_t unit_mask; /* resolved */
	/* For sample file headers: the timer type and 0, unless OProfile's table has the event. */
	uint32_t cpu_type, code;
	bool counts_cycles;
	/* The type, configs, period and modes.  Whoever opens it sets the rest. */
	struct perf_event_attr attr;
};

void op_event_free(struct op_event *event);

/* Whether its period is in nanoseconds. */
bool op_event_is_clock(const struct perf_event_attr *attr);

/* Makes @event the software clock, keeping its modes. */
void op_event_become_clock(struct op_event *event, uint64_t period);

/* The host's speed as OProfile estimates it; 0 if unknown. */
double op_host_mhz(void);

/* Finds events by name.  It reads tables only when a name needs them. */
typedef struct op_resolver op_resolver;

op_resolver *op_resolver_new(void);
void op_resolver_free(op_resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_resolver, op_resolver_free)

/*
 * Resolves comma-separated `name:count:unitmask:kernel:user` lists into an array of struct
 * op_event, without repeats.  No list at all means CPU cycles.  @with_stacks raises minimum counts.
 */
GPtrArray *op_resolve_events(op_resolver *resolver, char *const *lists, bool with_stacks,
			     GError **error);
