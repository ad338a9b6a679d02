#include <sys/wait.h>
#include <unistd.h>

#include "libutil/clock.h"
#include "libutil/text.h"
#include "pe_profiling/live/target.h"
#include "pe_profiling/live/tasks.h"
#include "pe_profiling/ocount/ocount_events.h"
#include "pe_profiling/ocount/ocount_output.h"

/* How often to look whether listed tasks are still there. */
#define LONGEST_WAIT (100 * OP_MILLISECOND)

typedef struct ocount {
	ocount_options options;
	struct op_counting counting;
	FILE *out;
	op_target *target;
	op_counters *counters;
	op_cpu_watch *cpus; /* or NULL */
	int64_t started;
	bool was_enabled, has_counted; /* any counter */
	bool cut_short;		       /* we ended the command */
} ocount;

static void ocount_clear(ocount *run)
{
	g_clear_pointer(&run->target, op_target_free);
	g_clear_pointer(&run->cpus, op_cpu_watch_free);
	g_clear_pointer(&run->counters, op_counters_free);
	g_clear_pointer(&run->counting.events, g_ptr_array_unref);
	g_clear_pointer(&run->counting.ids, g_array_unref);
	ocount_options_clear(&run->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ocount, ocount_clear)

/* All that can be refused before anything runs. */
static bool set_up(ocount *run, GError **error)
{
	const ocount_options *options = &run->options;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	run->counting.scope = options->scope;
	run->counting.separate = options->separate_cpu || options->separate_thread;
	run->counting.events = ocount_choose_events(options, notes, error);
	op_cli_print_notes(notes);
	if (!run->counting.events)
		return false;
	run->out = op_cli_open_output(options->output_file, error);
	return run->out;
}

/* Of the listed ids, those that are there. */
static GArray *find_ids(const ocount_options *options)
{
	GArray *ids = g_array_new(false, false, sizeof(int));

	for (unsigned i = 0; i < options->ids->len; i++) {
		int id = g_array_index(options->ids, int, i);
		int process = options->scope == OP_COUNT_CPUS ? 0 : op_process_of(id);

		if (process || options->scope == OP_COUNT_CPUS)
			g_array_append_vals(
				ids, options->scope == OP_COUNT_PROCESSES ? &process : &id, 1);
		else
			fprintf(stderr, OP_NO_SUCH_PROCESS "\n", id);
	}
	op_sort_numbers(ids);
	return ids;
}

static bool start(ocount *run, GError **error)
{
	const ocount_options *options = &run->options;
	GArray *ids = run->counting.ids = find_ids(options);
	bool one_process = options->scope == OP_COUNT_PROCESSES && ids->len == 1;

	if (!ids->len && !*options->command)
		return op_fail(error, OP_ERROR_NOT_FOUND, OP_NO_TASKS);
	fflush(stdout);
	run->target =
		*options->command ?
			op_target_command(options->command, error) :
			op_target_running(one_process ? g_array_index(ids, int, 0) : 0, error);
	if (!run->target)
		return false;
	if (*options->command)
		g_array_append_vals(ids, &(int){ op_target_pid(run->target) }, 1);
	run->counters = op_counters_open(&run->counting, error);
	if (!run->counters)
		return false;
	run->cpus = op_counters_watch_cpus(
		run->counters,
		options->scope == OP_COUNT_CPUS && !options->system_wide ? ids : NULL);
	run->started = op_now(CLOCK_MONOTONIC);
	op_counters_start(run->counters);
	if (!*options->command) {
		printf("ocount: Press Ctl-c or 'kill -SIGINT %d' to stop counting\n", getpid());
		fflush(stdout);
	}
	return op_target_start(run->target, error);
}

static bool is_over(ocount *run)
{
	const struct op_counting *counting = &run->counting;

	if (op_target_is_over(run->target))
		return true;
	if (counting->scope == OP_COUNT_CPUS || op_target_pid(run->target))
		return false;
	for (unsigned i = 0; i < counting->ids->len; i++)
		if (op_is_running(g_array_index(counting->ids, int, i),
				  counting->scope == OP_COUNT_PROCESSES))
			return false;
	return true;
}

static void check_cpus(const ocount *run)
{
	g_autofree char *missed = run->cpus ? op_cpu_watch_check(run->cpus) : NULL;

	if (missed)
		fprintf(stderr,
			"ocount: %s came online, and nothing there is counted. Start again to "
			"include it.\n",
			missed);
}

/* Returns whether it is over before @deadline. */
static bool wait_until(ocount *run, int64_t deadline)
{
	struct pollfd fds[OP_TARGET_POLL_COUNT];

	while (!is_over(run)) {
		int64_t left = deadline - op_now(CLOCK_MONOTONIC);

		if (left <= 0)
			return false;
		op_target_fill_poll(run->target, fds);
		ppoll(fds, G_N_ELEMENTS(fds),
		      &(struct timespec){ .tv_nsec = MIN(left, LONGEST_WAIT) }, NULL);
		check_cpus(run);
	}
	return true;
}

static bool report(ocount *run, GError **error)
{
	int64_t duration = op_now(CLOCK_MONOTONIC) - run->started;
	g_autoptr(GArray) readings = op_counters_read(run->counters, error);

	if (!readings)
		return false;
	for (unsigned i = 0; i < readings->len; i++) {
		run->was_enabled |= g_array_index(readings, struct op_reading, i).enabled > 0;
		run->has_counted |= g_array_index(readings, struct op_reading, i).running > 0;
	}
	if (run->options.interval)
		ocount_print_interval(run->out, &run->options, readings, op_now(CLOCK_REALTIME));
	else
		ocount_print_total(run->out, &run->options, readings, duration);
	if (!fflush(run->out))
		return true;
	clearerr(run->out); /* so that it is told once */
	return op_fail_errno(error, "cannot write the results to %s",
			     run->options.output_file ? run->options.output_file :
							"standard output");
}

static bool count(ocount *run, GError **error)
{
	int64_t interval = run->options.interval;
	bool over = false;

	for (uint64_t printed = 0; !over && !run->cut_short;) {
		/* Intervals that were slept through are skipped, not printed in a burst. */
		int64_t now = op_now(CLOCK_MONOTONIC);

		over = wait_until(run, interval ? now + interval - (now - run->started) % interval :
						  INT64_MAX);
		if (!report(run, error))
			return false;
		run->cut_short = !over && ++printed == run->options.most_intervals;
	}
	if (run->cut_short)
		op_target_stop(run->target);
	/* A task that slept throughout has true counts of zero. */
	return run->has_counted || !run->was_enabled ||
	       op_fail(error, OP_ERROR_SYSTEM,
		       "Nothing was counted, because no counter was free. Stop the other profiler, "
		       "or the NMI watchdog, that holds them.");
}

static void say_command_ended(int status)
{
	if (WIFSIGNALED(status))
		fprintf(stderr, "app process killed by signal %d\n", WTERMSIG(status));
	else if (WEXITSTATUS(status))
		fprintf(stderr, "app process exited with the following status: %d\n",
			WEXITSTATUS(status));
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(ocount) run = { 0 };

	if (!ocount_options_parse(&run.options, argc, argv, &error) || !set_up(&run, &error))
		return op_cli_finish(&ocount_program, error);
	if (!start(&run, &error) || !count(&run, &error) ||
	    !op_cli_close_output(run.out, run.options.output_file, &error)) {
		int status = op_cli_finish(&ocount_program, error);

		fputs("Error running ocount\n", stderr);
		if (run.target)
			op_target_outlast(run.target);
		return status;
	}
	if (run.cut_short)
		return 0;
	say_command_ended(op_target_wait_status(run.target));
	return run.options.exit_status ? op_target_exit_code(run.target) : 0;
}
