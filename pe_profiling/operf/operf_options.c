#include "pe_profiling/operf/operf_options.h"

#include "libutil/text.h"
#include "pe_profiling/live/target.h"
#include "pe_profiling/operf/dir_pattern.h"

const struct op_program operf_program = {
	.name = "operf",
	.synopsis = "[ options ] [ --system-wide | --pid <pid> | [ command [ args ] ] ]",
	.about = "Samples where a program spends its time, and stores that in ./oprofile_data:\n"
		 "  operf ./app && opreport --symbols && opannotate --source",
	.runs_command = true,
};

static bool parse_verbosity(const char *list, unsigned *verbosity, GError **error)
{
	static const char *const topics[] = { "debug", "record", "convert", "misc",
					      "sfile", "arcs",	 "all",	    NULL };
	g_auto(GStrv) words = op_split_list(list);

	for (char **word = words; *word; word++) {
		int topic = op_choose(*word, topics, "topic", NULL);

		if (topic < 0)
			return op_fail(error, OP_ERROR_USAGE, "Verbosity argument %s is not valid.",
				       *word);
		*verbosity |= topics[topic + 1] ? 1U << topic : ~0U;
	}
	return true;
}

static bool choose_target(operf_options *options, const char *pid, bool system_wide, GError **error)
{
	uint64_t number = 0;

	if (pid && (!op_parse_u64(pid, 10, &number) || !number || number > INT32_MAX))
		return op_fail(error, OP_ERROR_USAGE,
			       "operf: Invalid numeric value for --pid option.");
	if (!!pid + system_wide + !!*options->command != 1)
		return op_fail(error, OP_ERROR_USAGE,
			       "operf: give exactly one of a command, --pid and --system-wide");
	options->pid = (int)number;
	options->target = pid	      ? OP_TARGET_PROCESS :
			  system_wide ? OP_TARGET_SYSTEM :
					OP_TARGET_COMMAND;
	return !*options->command || op_command_check(*options->command, error);
}

static bool expand_session_dir(operf_options *options, const char *pattern, GError **error)
{
	if (pattern)
		options->session_dir = op_expand_dir_pattern(pattern, error);
	return !pattern || options->session_dir;
}

static bool choose_unwinding(operf_options *options, bool callgraph, const char *method,
			     GError **error)
{
	static const char *const methods[] = { "dwarf", "fp", NULL };
	int chosen = method ? op_choose(method, methods, "way to unwind", error) : 0;

	if (chosen < 0)
		return false;
	if (method)
		options->unwinding = chosen ? OP_UNWIND_FP : OP_UNWIND_DWARF;
	else if (callgraph || options->off_cpu)
		options->unwinding = op_default_unwinding();
	return options->unwinding != OP_UNWIND_DWARF || op_default_unwinding() == OP_UNWIND_DWARF ||
	       op_fail(error, OP_ERROR_UNSUPPORTED,
		       "--unwind=dwarf does not know this processor; use --unwind=fp");
}

bool operf_options_parse(operf_options *options, int argc, const char **argv, GError **error)
{
	g_autofree char *pid = NULL, *session_dir = NULL;
	g_autofree char *verbose = NULL;
	g_autofree char *unwind = NULL;
	int callgraph = 0, system_wide = 0;
	const struct poptOption table[] = {
		{ "events", 'e', POPT_ARG_ARGV, &options->events, 0,
		  "sample these, each NAME[:COUNT[:MASK[:KERNEL[:USER]]]] (default: CPU cycles, or "
		  "else cpu-clock)",
		  "LIST" },
		{ "pid", 'p', POPT_ARG_STRING, &pid, 0, "sample a running process", "PID" },
		{ "system-wide", 's', POPT_ARG_NONE, &system_wide, 0, "sample everything", NULL },
		{ "callgraph", 'g', POPT_ARG_NONE, &callgraph, 0, "record call stacks", NULL },
		{ "unwind", '\0', POPT_ARG_STRING, &unwind, 0,
		  "record call stacks by unwind tables (default), or by frame pointers",
		  "dwarf|fp" },
		{ "off-cpu", '\0', POPT_ARG_NONE, &options->off_cpu, 0,
		  "also record where threads block, and for how long; implies --callgraph", NULL },
		{ "separate-thread", 't', POPT_ARG_NONE, &options->separate_thread, 0,
		  "report each thread apart", NULL },
		{ "separate-cpu", 'c', POPT_ARG_NONE, &options->separate_cpu, 0,
		  "report each CPU apart", NULL },
		{ "session-dir", 'd', POPT_ARG_STRING, &session_dir, 0,
		  "store the session here, not in ./oprofile_data; %h is the host, %p the pid, %r "
		  "the MPI rank",
		  "DIR" },
		{ "append", 'a', POPT_ARG_NONE, &options->append, 0, "add to the current session",
		  NULL },
		{ "vmlinux", 'k', POPT_ARG_STRING, &options->vmlinux, 0,
		  "take the kernel's names and lines from this file", "FILE" },
		{ "lazy-conversion", 'l', POPT_ARG_NONE, &options->lazy_conversion, 0,
		  "only write raw records while sampling, and convert them afterwards", NULL },
		{ "keep-recording", '\0', POPT_ARG_NONE, &options->keep_recording, 0,
		  "keep the raw records in samples/operf.data", NULL },
		{ "exit-status", '\0', POPT_ARG_NONE, &options->exit_status, 0,
		  "exit as the command did", NULL },
		{ "verbose", 'V', POPT_ARG_STRING, &verbose, 0,
		  "explain debug, record, convert, misc, sfile, arcs or all", "LIST" },
		POPT_TABLEEND
	};

	options->command = op_cli_parse(&operf_program, argc, argv, table, error);
	return options->command && parse_verbosity(verbose, &options->verbosity, error) &&
	       choose_unwinding(options, callgraph, unwind, error) &&
	       choose_target(options, pid, system_wide, error) &&
	       expand_session_dir(options, session_dir, error);
}

void operf_options_clear(operf_options *options)
{
	g_strfreev(options->command);
	g_strfreev(options->events);
	g_free(options->session_dir);
	g_free(options->vmlinux);
}
