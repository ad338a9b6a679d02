/* An event, and how each PMU is asked to count it. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

/* How often the clock ticks when no count is given: 4,000 times a second. */
#define OP_DEFAULT_CLOCK_PERIOD 250000

/* The kernel would raise a shorter one silently, and every total in time would be wrong. */
#define OP_SHORTEST_CLOCK_PERIOD 10000
#define OP_CLOCK_DESCRIPTION "Nanoseconds on a CPU"
#define OP_CYCLES_NAME "CPU_CLK_UNHALTED"
#define OP_CONFIG_WORDS 4
#define OP_MOST_CPUS 65536
#define OP_MOST_PRECISE 3

enum op_pmu_kind {
	OP_PMU_TASK,   /* it can follow a task from CPU to CPU */
	OP_PMU_SHARED, /* it counts for a part of the machine, and is read on one CPU of each */
	OP_PMU_TRACE,  /* it writes a trace instead of samples */
};

/* An event as one PMU counts it. */
struct op_encoding {
	char *pmu; /* its name in sysfs */
	enum op_pmu_kind kind;
	uint32_t type;
	uint64_t config[OP_CONFIG_WORDS]; /* config, config1, config2 and config3 */
	uint64_t leader; /* the config of an event that it must be grouped under, or 0 */
	unsigned precise;
	/* Of int: where it is opened.  NULL for anywhere; empty if nowhere on this host. */
	GArray *cpus;
};

typedef struct op_event {
	char *name; /* as its table spells it */
	char *description, *mask_description;
	uint32_t unit_mask; /* resolved */
	/* For sample file headers: the timer type and 0, unless OProfile's table has the event. */
	uint32_t cpu_type, code;
	bool counts_cycles;
	char *given_mask, *given_modes; /* what the specification said of these; else NULL */
	char *format;			/* a tracepoint's, as tracefs has it; else NULL */

	double scale;	  /* a count times this is in the unit; 0 for a plain count */
	char *unit;	  /* NULL if it has none */
	bool is_snapshot; /* it reads as a level, not as a running total */
	bool per_package; /* all CPUs of a package read the same counter */

	uint64_t period;  /* 0 if it is only counted */
	uint64_t minimum; /* the shortest period that its table allows */
	bool kernel, user;
	/* Of struct op_encoding, at least one: for each kind of core or instance of a PMU. */
	GPtrArray *encodings;
} op_event;

struct op_event *op_event_new(void);
void op_event_free(struct op_event *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_event, op_event_free)

/* Copies the texts.  @mask_description is NULL if it has no unit mask. */
void op_event_describe(struct op_event *event, const char *name, const char *description,
		       const char *mask_description);

/* Removes the events that have the name of an earlier one and ask the same of the kernel. */
void op_events_drop_repeats(GPtrArray *events);

/* Adds an encoding that is valid on every CPU.  It stays the event's. */
struct op_encoding *op_event_add_encoding(struct op_event *event, const char *pmu, uint32_t type,
					  uint64_t config);

static inline struct op_encoding *op_event_encoding(const struct op_event *event, unsigned index)
{
	return event->encodings->pdata[index];
}

bool op_encoding_is_on_cpu(const struct op_encoding *encoding, int cpu);

/* "pmu=NAME type=N config=0x.. config1=0x.. config2=0x..", and config3 if set.  Free it. */
char *op_encoding_text(const struct op_encoding *encoding);

/* The type, configs, period and modes.  Whoever opens it sets the rest. */
struct perf_event_attr op_event_attr(const struct op_event *event,
				     const struct op_encoding *encoding);

/* The name, with the mask and modes if they were given.  The caller frees it. */
char *op_event_label(const struct op_event *event);

/* Whether its period is in nanoseconds. */
bool op_event_is_clock(const struct perf_event_attr *attr);

/* Makes @event the software clock, keeping its modes. */
void op_event_become_clock(struct op_event *event, uint64_t period);

/* Gets each event of a list.  @alias is another name for it, or NULL; @description may be "". */
typedef void op_event_visitor(const char *name, const char *alias, const char *description,
			      void *data);
