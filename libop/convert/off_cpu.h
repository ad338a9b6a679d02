/*
 * The time that threads are blocked: from a switch that is no preemption until they run again.
 * It is counted as a clock would that ticks only then, so it compares directly with cpu-clock.
 */
#pragma once

#include "libop/record/record.h"
#include "libop/session/session.h"

#define OP_OFF_CPU_NAME "off-cpu"
/* The whole stack of a thread that was blocked in an unknown place. */
#define OP_BLOCKED_MARKER "[blocked]"

/* Its index, or OP_NONE.  Its samples only say where a thread was as it left the CPU. */
uint32_t op_off_cpu_find(const op_layout *layout);

/* The nanoseconds of one tick: those of the first clock in @layout, or else the default. */
uint64_t op_off_cpu_period(const op_layout *layout);

/* Of one thread.  All zeros means that it runs. */
struct op_blocking {
	uint64_t since;	    /* 0 unless it is blocked */
	uint64_t uncounted; /* less than a tick */
	uint32_t cpu;
	bool has_stack;
	uint32_t stack;
	enum op_stack_end stack_end;
};

/* Follows a SWITCH record by which a thread leaves the CPU. */
void op_blocking_begin(struct op_blocking *blocking, const struct op_record *record);

/* Takes the ticks that have passed by @time.  Call op_blocking_end() next. */
uint64_t op_blocking_ticks(struct op_blocking *blocking, uint64_t time, uint64_t period);

static inline void op_blocking_end(struct op_blocking *blocking)
{
	*blocking = (struct op_blocking){ .uncounted = blocking->uncounted };
}
