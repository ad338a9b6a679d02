#include <inttypes.h>
#include <sys/resource.h>

#include "libutil/clock.h"
#include "pe_profiling/operf_messages.h"

/* In a shorter run, starting and stopping are much of the time. */
#define SHORTEST_JUDGED_RUN (250 * OP_MILLISECOND)
/* With room for fewer, even an idle machine loses samples. */
#define FEWEST_STACKS 8

static const char *const causes[OP_STACK_ENDS] = {
	[OP_STACK_TOO_LARGE] = "larger than the 64 KB that the kernel copies",
	[OP_STACK_UNTOUCHED] = "the kernel's copy stopped at a stack page that was never touched",
	[OP_STACK_NO_RULE] = "code with neither unwind tables nor frame pointers",
	[OP_STACK_NO_FILE] = "a binary that could not be opened; a deleted library needs root",
	[OP_STACK_ELSEWHERE] = "a signal handler on a stack of its own",
	[OP_STACK_TOO_LONG] = "more frames than kernel.perf_event_max_stack",
};

void operf_say_if_cramped(const operf_options *options, unsigned records)
{
	if (options->unwinding == OP_UNWIND_DWARF && records < FEWEST_STACKS)
		fprintf(stderr,
			"operf: the limit on locked memory leaves room for only %u stacks on each "
			"CPU, so samples may be lost; raise `ulimit -l`, or use --unwind=fp.\n",
			records);
}

void operf_say_truncated(const struct op_run_totals *totals)
{
	uint64_t truncated = totals->attributed - totals->stack_ends[OP_STACK_WHOLE];

	if (!truncated)
		return;
	fprintf(stderr,
		"%" PRIu64 " of %" PRIu64
		" stacks (%.2f%%) are incomplete, and hang under " OP_TRUNCATED_MARKER ":\n",
		truncated, totals->attributed,
		100.0 * (double)truncated / (double)totals->attributed);
	for (int end = OP_STACK_WHOLE + 1; end < OP_STACK_ENDS; end++)
		if (totals->stack_ends[end])
			fprintf(stderr, "  %" PRIu64 ": %s\n", totals->stack_ends[end],
				causes[end]);
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

void operf_say_if_idle(const operf_options *options, const struct op_run *run, int64_t queued)
{
	double elapsed = (double)(run->stopped - run->started) / OP_SECOND, running;
	struct rusage command;

	if (options->target != OP_TARGET_COMMAND || options->off_cpu ||
	    run->stopped - run->started < SHORTEST_JUDGED_RUN ||
	    getrusage(RUSAGE_CHILDREN, &command))
		return;
	running = seconds(command.ru_utime) + seconds(command.ru_stime);
	if (running + (double)queued / OP_SECOND < elapsed / 2)
		fprintf(stderr,
			"The command was mostly not running: it used %.2f s of CPU time.\n"
			"Unless the CPUs were busy, it was blocked; operf --off-cpu shows where.\n",
			running);
}
