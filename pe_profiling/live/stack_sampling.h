/* What the kernel is asked for, to get stacks and the time that threads are blocked. */
#pragma once

#include "libop/event/event.h"

enum op_unwinding {
	OP_UNWIND_NONE,
	OP_UNWIND_DWARF, /* the kernel copies the user stack, and we unwind it */
	OP_UNWIND_FP,	 /* the kernel follows frame pointers */
};

/* The best that this build can do. */
enum op_unwinding op_default_unwinding(void);

void op_ask_for_stacks(struct perf_event_attr *attr, enum op_unwinding unwinding);

/* The event `off-cpu`, with a line in @notes if it can have no stacks. */
struct op_event *op_off_cpu_event(GPtrArray *notes);
