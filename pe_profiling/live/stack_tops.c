#include "pe_profiling/live/stack_tops.h"

#include "libop/convert/unwind.h"
#include "libutil/clock.h"
#include "pe_profiling/live/tasks.h"

/* Asking /proc costs about as much as is saved on this many samples. */
#define WORTH_ASKING 32
/* An old loader that is run as a command pops its own arguments before it starts the program. */
#define POPPED_ARGUMENTS 256

static void trim_sample(struct op_stack_top *top, struct op_record *record)
{
	struct op_cursor *stack = &record->sample.stack;

	if (top->pid != record->pid)
		*top = (struct op_stack_top){ .pid = record->pid };
	if (top->samples < WORTH_ASKING && ++top->samples == WORTH_ASKING) {
		uint64_t first = op_first_stack_pointer((int)record->pid);

		top->address = first ? first + POPPED_ARGUMENTS : 0;
		/* The samples that wait in the rings may be of the program before an exec. */
		top->since = op_now(CLOCK_MONOTONIC);
	}
	if (top->address && record->time > top->since) {
		uint64_t sp = op_sampled_stack_pointer(&record->sample);

		if (sp < top->address)
			stack->size = MIN(stack->size, top->address - sp);
	}
}

void op_stack_tops_trim(op_stack_tops *tops, struct op_record *record)
{
	struct op_stack_top *top = &tops->by_pid[record->pid % OP_STACK_TOPS];

	if (op_record_loses_tasks(record))
		*tops = (op_stack_tops){ 0 };
	if (record->pid != record->tid)
		return;
	if (record->type == PERF_RECORD_SAMPLE && record->sample.stack.size)
		trim_sample(top, record);
	else if (record->type == PERF_RECORD_COMM || record->type == PERF_RECORD_FORK)
		*top = (struct op_stack_top){ 0 };
}
