#include "pe_profiling/ocount/ocount_options.h"

#include "libutil/clock.h"
#include "libutil/text.h"
#include "pe_profiling/live/cpus.h"
#include "pe_profiling/live/perf_event.h"
#include "pe_profiling/live/target.h"

#define INTERVAL_STEP_MS 100

const struct op_program ocount_program = {
	.name = "ocount",
	.synopsis = "[ options ] [ --system-wide | -p <pids> | -r <tids> | -C <cpus> | [ command [ "
		    "args ] ] ]",
	.about = "Counts events in a command, in running tasks or on CPUs; ophelp lists the "
		 "events:\n"
		 "  ocount -e task-clock,page-faults ./app",
	.runs_command = true,
};

struct run_mode {
	const char *name, *subject;
	enum op_count_scope scope;
	bool chosen;
	const char *list; /* of ids, if the option takes one */
};

static bool refuse_number(const char *what, GError **error)
{
	return op_fail(error, OP_ERROR_USAGE, "ocount: Invalid numeric value for %s.", what);
}

static bool parse_interval(const char *text, ocount_options *options, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 2);
	uint64_t length;

	if (!parts[0] || !op_parse_u64(parts[0], 10, &length) || length > INT32_MAX)
		return refuse_number("interval_length", error);
	if (parts[1] && !op_parse_u64(parts[1], 10, &options->most_intervals))
		return refuse_number("num_intervals", error);
	options->interval = MAX(((int64_t)length + INTERVAL_STEP_MS / 2) / INTERVAL_STEP_MS, 1) *
			    INTERVAL_STEP_MS * OP_MILLISECOND;
	return true;
}

static bool check_cpus(GArray *cpus, GError **error)
{
	g_autoptr(GArray) online = op_online_cpus(error);

	for (unsigned i = 0; online && i < cpus->len; i++)
		if (!op_has_number(online, g_array_index(cpus, int, i)))
			return op_fail(error, OP_ERROR_USAGE, "Specified CPU %d is not valid",
				       g_array_index(cpus, int, i));
	return online;
}

static bool parse_ids(const struct run_mode *mode, ocount_options *options, GError **error)
{
	g_autofree char *what = g_strconcat(mode->name, " option", NULL);
	bool of_cpus = mode->scope == OP_COUNT_CPUS;

	if (!mode->list) {
		options->ids =
			of_cpus ? op_online_cpus(error) : g_array_new(false, false, sizeof(int));
		return options->ids;
	}
	/* Only CPUs come in ranges. */
	if (of_cpus || !strchr(mode->list, '-'))
		options->ids = op_parse_ranges(mode->list, of_cpus ? OP_MOST_CPUS : INT32_MAX);
	if (!options->ids || !options->ids->len || (!of_cpus && op_has_number(options->ids, 0)))
		return refuse_number(what, error);
	op_sort_numbers(options->ids);
	return !of_cpus || check_cpus(options->ids, error);
}

static const struct run_mode *choose_mode(const struct run_mode *modes, GError **error)
{
	const struct run_mode *chosen = NULL;

	for (const struct run_mode *mode = modes; mode->name; mode++) {
		if (mode->chosen && chosen) {
			op_set_error(error, OP_ERROR_USAGE, "Run mode %s is incompatible with %s",
				     chosen->name, mode->name);
			return NULL;
		}
		chosen = mode->chosen ? mode : chosen;
	}
	if (!chosen)
		op_set_error(error, OP_ERROR_USAGE,
			     "You must either pass in the name of a command or app to run or "
			     "specify a run mode");
	return chosen;
}

static char *absolute_path(const char *command)
{
	g_autofree char *found = strchr(command, '/') ? NULL : g_find_program_in_path(command);

	return g_canonicalize_filename(found ? found : command, NULL);
}

static bool take_mode(const struct run_mode *mode, ocount_options *options, GError **error)
{
	options->scope = mode->scope;
	if (options->separate_cpu && mode->scope != OP_COUNT_CPUS)
		return op_fail(error, OP_ERROR_USAGE,
			       "The --separate-cpu option is only valid with --system-wide or "
			       "--cpu-list.");
	if (options->separate_thread && mode->scope != OP_COUNT_PROCESSES &&
	    mode->scope != OP_COUNT_THREADS)
		return op_fail(error, OP_ERROR_USAGE,
			       "The --separate-thread option is only valid with --process_list or "
			       "--thread_list.");
	if (*options->command && !op_command_check(*options->command, error))
		return false;
	options->system_wide = mode->scope == OP_COUNT_CPUS && !mode->list;
	options->subject =
		*options->command ? absolute_path(*options->command) : g_strdup(mode->subject);
	return parse_ids(mode, options, error);
}

static bool set_mode(ocount_options *options, bool system_wide, const char *cpus, const char *pids,
		     const char *tids, GError **error)
{
	const struct run_mode modes[] = {
		{ "--system-wide", "the whole system", OP_COUNT_CPUS, system_wide, NULL },
		{ "--cpu-list", "the specified CPU(s)", OP_COUNT_CPUS, cpus, cpus },
		{ "--process-list", "the specified process(es)", OP_COUNT_PROCESSES, pids, pids },
		{ "--thread-list", "the specified thread(s)", OP_COUNT_THREADS, tids, tids },
		{ "<command> [command-args]", NULL, OP_COUNT_COMMAND, *options->command, NULL },
		{ 0 },
	};
	const struct run_mode *mode = choose_mode(modes, error);

	return mode && take_mode(mode, options, error);
}

bool ocount_options_parse(ocount_options *options, int argc, const char **argv, GError **error)
{
	g_autofree char *cpus = NULL;
	g_autofree char *pids = NULL;
	g_autofree char *tids = NULL;
	g_autofree char *interval = NULL;
	int system_wide = 0;
	const struct poptOption table[] = {
		{ "events", 'e', POPT_ARG_ARGV, &options->events, 0,
		  "count these events (default: CPU cycles, or else the clock and other software "
		  "events)",
		  "NAME[:MASK[:KERNEL[:USER]]],..." },
		{ "system-wide", 's', POPT_ARG_NONE, &system_wide, 0, "count on every CPU", NULL },
		{ "cpu-list", 'C', POPT_ARG_STRING, &cpus, 0, "count on these CPUs, such as 0,2-5",
		  "CPUS" },
		{ "process-list", 'p', POPT_ARG_STRING, &pids, 0, "count in these processes",
		  "PID,..." },
		{ "thread-list", 'r', POPT_ARG_STRING, &tids, 0, "count in these threads alone",
		  "TID,..." },
		{ "separate-cpu", 'c', POPT_ARG_NONE, &options->separate_cpu, 0,
		  "print a row for each CPU", NULL },
		{ "separate-thread", 't', POPT_ARG_NONE, &options->separate_thread, 0,
		  "print a row for each thread", NULL },
		{ "brief-format", 'b', POPT_ARG_NONE, &options->brief, 0,
		  "print comma-separated values", NULL },
		{ "time-interval", 'i', POPT_ARG_STRING, &interval, 0,
		  "print the increase every MS milliseconds, and stop after N times", "MS[:N]" },
		{ "output-file", 'f', POPT_ARG_STRING, &options->output_file, 0,
		  "write the results here", "FILE" },
		{ "exit-status", '\0', POPT_ARG_NONE, &options->exit_status, 0,
		  "exit as the command did", NULL },
		{ "verbose", 'V', POPT_ARG_NONE, &options->verbose, 0,
		  "show what the kernel is asked for", NULL },
		POPT_TABLEEND
	};

	options->command = op_cli_parse(&ocount_program, argc, argv, table, error);
	return options->command && (!interval || parse_interval(interval, options, error)) &&
	       set_mode(options, system_wide, cpus, pids, tids, error);
}

void ocount_options_clear(ocount_options *options)
{
	g_strfreev(options->command);
	g_strfreev(options->events);
	g_clear_pointer(&options->ids, g_array_unref);
	g_free(options->subject);
	g_free(options->output_file);
}
