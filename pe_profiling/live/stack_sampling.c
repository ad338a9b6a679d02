#include "pe_profiling/live/stack_sampling.h"

#include <fcntl.h>
#include <unistd.h>

#include "libop/convert/off_cpu.h"
#include "libop/convert/unwind_arch.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "pe_profiling/live/perf_event.h"

/* The most that the kernel takes.  It copies less, so that a whole record stays under 64 KB. */
#define STACK_COPY_SIZE 65528
/*
 * Each takes 64 KB of its ring, however little was copied.  These are a quarter of the ring that a
 * user or root can expect.  A smaller ring still wakes us when it is half full.
 */
#define COPIES_PER_WAKEUP 16
#define ROOT_COPIES_PER_WAKEUP 64

enum op_unwinding op_default_unwinding(void)
{
	return op_unwind_registers() ? OP_UNWIND_DWARF : OP_UNWIND_FP;
}

void op_ask_for_stacks(struct perf_event_attr *attr, enum op_unwinding unwinding)
{
	if (unwinding == OP_UNWIND_NONE || op_attr_is_dummy(attr))
		return;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->exclude_callchain_kernel = attr->exclude_kernel;
	/* This is the default too.  Spelt out, it shows which chains were cut. */
	attr->sample_max_stack = MIN(
		op_read_number(AT_FDCWD, "/proc/sys/kernel/perf_event_max_stack", 0), UINT16_MAX);
	if (unwinding == OP_UNWIND_FP)
		return;
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->exclude_callchain_user = 1;
	attr->sample_regs_user = op_unwind_registers();
	attr->sample_stack_user = STACK_COPY_SIZE;
	attr->wakeup_events = geteuid() ? COPIES_PER_WAKEUP : ROOT_COPIES_PER_WAKEUP;
}

struct op_event *op_off_cpu_event(GPtrArray *notes)
{
	struct op_event *event = op_event_new();
	struct op_encoding *encoding = op_event_add_encoding(event, "software", PERF_TYPE_SOFTWARE,
							     PERF_COUNT_SW_CONTEXT_SWITCHES);

	op_event_describe(event, OP_OFF_CPU_NAME, "Nanoseconds that a thread was blocked", NULL);
	event->period = 1;
	if (!op_perf_try(op_event_attr(event, encoding), encoding, 0, -1))
		return event;
	/* Anyone may learn when their own threads are switched; only the samples are withheld. */
	encoding->config[0] = PERF_COUNT_SW_DUMMY;
	event->kernel = false;
	op_note(notes, "operf: recording blocked time for each thread, without stacks: those need "
		       "root, or `sysctl kernel.perf_event_paranoid=1`.");
	return event;
}
