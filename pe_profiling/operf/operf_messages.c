#include "pe_profiling/operf/operf_messages.h"

#include <inttypes.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libop/event/event.h"
#include "libop/session/jit_code.h"
#include "libop/session/statistics.h"
#include "libutil/clock.h"
#include "libutil/visible.h"

/* In a shorter run, starting and stopping are much of the time. */
#define SHORTEST_JUDGED_RUN (250 * OP_MILLISECOND)
/* With room for fewer, even an idle machine loses samples. */
#define FEWEST_STACKS 8

static const char *const truncation_causes[OP_STACK_ENDS] = {
	[OP_STACK_TOO_LARGE] = "larger than the 64 KB that the kernel copies",
	[OP_STACK_UNTOUCHED] = "the kernel's copy stopped at a stack page that was never touched",
	[OP_STACK_NO_RULE] = "code with neither unwind tables nor frame pointers",
	[OP_STACK_NO_FILE] = "a binary that could not be opened; a deleted library needs root",
	[OP_STACK_ELSEWHERE] = "a signal handler on a stack of its own",
	[OP_STACK_TOO_LONG] = "more frames than kernel.perf_event_max_stack",
};

void operf_say_started(const operf_options *options, const op_layout *layout)
{
	bool verbose =
		options->verbosity & (OP_VERBOSE_DEBUG | OP_VERBOSE_RECORD | OP_VERBOSE_MISC);

	for (uint32_t i = 0; verbose && i < layout->events->len; i++) {
		const struct op_stream_event *event = op_layout_event(layout, i);

		if (event->attr.mmap)
			continue;
		printf("event %s: type=%u config=%#llx period=%llu sample_type=%#llx kernel=%d "
		       "user=%d\n",
		       event->name, event->attr.type, event->attr.config, event->attr.sample_period,
		       event->attr.sample_type, !event->attr.exclude_kernel,
		       !event->attr.exclude_user);
	}
	if (options->target != OP_TARGET_COMMAND)
		printf("operf: Press Ctl-c or 'kill -SIGINT %d' to stop profiling\n", getpid());
	fflush(stdout);
	fputs("operf: Profiler started\n", stderr);
}

void operf_say_kernel_hidden(void)
{
	fputs("Kernel profiling is not possible with current system config.\n"
	      "Its addresses are hidden, so its samples go to no-vmlinux; "
	      "`sysctl kernel.kptr_restrict=0` shows them.\n",
	      stderr);
}

void operf_say_if_cramped(const operf_options *options, unsigned records)
{
	if (options->unwinding == OP_UNWIND_DWARF && records < FEWEST_STACKS)
		fprintf(stderr,
			"operf: the limit on locked memory leaves room for only %u stacks on each "
			"CPU, so samples may be lost; raise `ulimit -l`, or use --unwind=fp.\n",
			records);
}

void operf_say_command_ended(int wait_status)
{
	if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) != SIGKILL)
		fprintf(stderr, "profiled app killed by signal %d\n", WTERMSIG(wait_status));
	else if (WIFEXITED(wait_status) && WEXITSTATUS(wait_status))
		fprintf(stderr, "profiled app exited with the following status: %d\n",
			WEXITSTATUS(wait_status));
}

void operf_say_withheld(const struct op_withheld *withheld)
{
	if (!withheld->count)
		return;
	fputs("operf: ", stderr);
	op_put_visible(stderr, withheld->first_name);
	fputc(' ', stderr);
	if (withheld->count > 1)
		fprintf(stderr, "and %u more ", withheld->count - 1);
	fprintf(stderr,
		"%s not sampled: the kernel hides a program that is set-ID or unreadable, and all "
		"that it starts.\nProfile a plain copy of it, or use --system-wide as root.\n",
		withheld->count > 1 ? "were" : "was");
}

static void say_losses(const operf_options *options, const struct op_run_totals *totals,
		       const char *samples_path)
{
	if (totals->lost)
		fprintf(stderr,
			" * * * ATTENTION: The kernel lost %" PRIu64 " samples. * * *\n"
			"They came faster than they could be taken; a larger count gives "
			"fewer.\n%s",
			totals->lost,
			options->unwinding == OP_UNWIND_DWARF && geteuid() ?
				"Stacks fill the buffers quickly; a higher `ulimit -l` makes those "
				"larger.\n" :
				"");
	if (totals->throttles)
		fprintf(stderr,
			"* * * * WARNING: Profiling rate was throttled back by the kernel * * * *\n"
			"Sampling paused %" PRIu64 " times for exceeding "
			"kernel.perf_event_max_sample_rate; a larger count avoids that.\n",
			totals->throttles);
	if (totals->unmapped)
		fprintf(stderr, "%" PRIu64 " samples were at addresses where no code is known.\n",
			totals->unmapped);
	if (op_losses_matter(totals))
		fprintf(stderr, "WARNING: Lost samples detected! See %s/operf.log for details.\n",
			samples_path);
}

static void say_contents(const op_session *session)
{
	static const char *const namings[] = { "no", "some", "all" };

	for (uint32_t i = 0; i < session->images.len; i++)
		printf("image %s: %s symbols\n", session->images.rows[i].name,
		       namings[session->images.rows[i].naming]);
	printf("%u threads, %u functions, %u addresses, %u stacks\n", session->tasks.len,
	       session->symbols.len, session->sites.len, session->stacks.len);
}

#ifdef HAVE_JDK
#define AGENT_NEEDS ""
#else
#define AGENT_NEEDS "The agent for Java needs a build with a JDK (Debian: default-jdk-headless).\n"
#endif

static void say_unnamed_code(const op_session *session, uint64_t taken)
{
	const double least_percent = 5;
	double percent = 100.0 * (double)op_jit_unnamed_samples(session) / (double)MAX(taken, 1);

	if (percent >= least_percent)
		fprintf(stderr,
			"%.0f%% of them are in generated code with no names. Have the runtime "
			"write them, as with\nnode --perf-prof or java -agentpath; see NAMES in "
			"operf(1).\n" AGENT_NEEDS,
			percent);
}

static void say_truncated(const struct op_run_totals *totals)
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
				truncation_causes[end]);
}

static uint64_t samples_in_last_run(const op_session *session, const struct op_event *event)
{
	uint64_t samples = 0;

	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		const struct op_session_event *counted =
			&session->events.rows[session->contexts.rows[count->context].event];

		if (op_context_run(session, count->context) == op_session_last_run(session) &&
		    counted->count == event->period && counted->unit_mask == event->unit_mask &&
		    !strcmp(counted->name, event->name))
			samples += count->samples;
	}
	return samples;
}

/* A task's last period on each CPU is never completed, unless every occurrence is a sample. */
static void say_if_short_lived(const op_session *session, const GPtrArray *events,
			       uint64_t ended_tasks)
{
	const uint64_t fewest_tasks = 20, most_samples_each = 10;
	bool matters = false;

	for (unsigned i = 0; ended_tasks >= fewest_tasks && i < events->len; i++) {
		const struct op_event *event = events->pdata[i];

		matters |= event->period > 1 &&
			   samples_in_last_run(session, event) <= most_samples_each * ended_tasks;
	}
	if (matters)
		fprintf(stderr,
			"%" PRIu64
			" processes and threads ended, and each can be a sample short per CPU.\n"
			"For such brief ones, give -e a smaller count, or use --system-wide.\n",
			ended_tasks);
}

static double seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / G_USEC_PER_SEC;
}

static void say_if_idle(const operf_options *options, const struct op_run *run, int64_t queued)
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

void operf_say_done(const operf_options *options, const op_session *session,
		    const GPtrArray *events, int64_t queued, uint64_t ended_tasks,
		    const char *samples_path)
{
	const struct op_run *run = op_session_last_run(session);
	uint64_t taken = run->totals.attributed + run->totals.unmapped;
	g_autofree char *quoted = g_shell_quote(options->session_dir ? options->session_dir : "");

	if (options->verbosity & ~(OP_VERBOSE_RECORD | OP_VERBOSE_MISC))
		say_contents(session);
	fprintf(stderr, "\nProfiling done.\n%" PRIu64 " sample%s in %.2f s.\n", taken,
		taken == 1 ? "" : "s", (double)(run->stopped - run->started) / OP_SECOND);
	say_unnamed_code(session, taken);
	say_losses(options, &run->totals, samples_path);
	say_truncated(&run->totals);
	say_if_short_lived(session, events, ended_tasks);
	say_if_idle(options, run, queued);
	if (options->keep_recording)
		fprintf(stderr, "The raw recording is %s/operf.data.\n", samples_path);
	if (session->counts.len)
		fprintf(stderr, "Next: opreport --%s%s%s\n",
			options->unwinding ? "inclusive" : "symbols",
			options->session_dir ? " --session-dir=" : "",
			options->session_dir ? quoted : "");
	else
		fprintf(stderr, "Samples come a whole period apart. Profile a longer run, or give "
				"a smaller count, as in -e cpu-clock:50000.\n");
}
