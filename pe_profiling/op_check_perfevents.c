/* Tells scripts whether this user can profile here, and people how to get more. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "libop/event/resolver.h"
#include "libop/image/kallsyms.h"
#include "libutil/cli.h"
#include "libutil/file.h"
#include "pe_profiling/live/perf_event.h"
#include "pe_profiling/live/refusal.h"

static const struct op_program program = {
	.name = "op-check-perfevents",
	.synopsis = "[ -v ]",
	.about =
		"Exits with 0 if profiling works on this host, else with the errno of the refusal.",
};

/* Tries to sample an event in this process.  Returns 0 or the errno. */
static int try_event(const char *specification, char **cause)
{
	g_autoptr(op_resolver) resolver = op_resolver_new(NULL);
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) events = op_resolve_events(
		resolver, (char *[]){ (char *)specification, NULL }, OP_FOR_SAMPLING, &error);
	const struct op_event *event = events ? events->pdata[0] : NULL;
	int failure;

	if (!event) {
		*cause = g_strdup(error->message);
		return EINVAL;
	}
	failure = op_perf_try(op_event_attr(event, op_event_encoding(event, 0)), NULL, 0, -1);
	*cause = failure ? op_perf_cause(event, failure) : NULL;
	return failure;
}

/* @obstacle is NULL if there is none. */
static void answer(const char *question, const char *obstacle)
{
	g_autofree char *line = obstacle ? g_strdelimit(g_strdup(obstacle), "\n", ' ') : NULL;

	printf("%-24s%s\n", question, obstacle ? "no" : "yes");
	if (obstacle)
		printf("    %s\n", line);
}

static void answer_by_event(const char *question, const char *specification)
{
	g_autofree char *cause = NULL;

	try_event(specification, &cause);
	answer(question, cause);
}

static void explain_kernel_names(void)
{
	answer("Kernel function names",
	       op_kernel_text_start() ?
		       NULL :
		       "/proc/kallsyms hides its addresses. `sysctl kernel.kptr_restrict=0 "
		       "kernel.perf_event_paranoid=1` shows them.");
}

static void explain_system_wide(const char *general_obstacle)
{
	g_autoptr(GError) error = NULL;

	answer("The whole system",
	       op_perf_check_system_wide(&error) ? general_obstacle : error->message);
}

static void keep_first(const char *name, const char *alias G_GNUC_UNUSED,
		       const char *description G_GNUC_UNUSED, void *data)
{
	char **first = data;

	*first = *first ? *first : g_strdup(name);
}

static void explain_tracepoints(void)
{
	g_autoptr(op_resolver) resolver = op_resolver_new(NULL);
	g_autoptr(GError) error = NULL;
	g_autofree char *first = NULL;

	op_list_events(resolver, OP_EVENTS_TRACEPOINT, keep_first, &first, &error);
	if (first)
		answer_by_event("Tracepoints", first);
	else
		answer("Tracepoints", error ? error->message : "This kernel has none.");
}

static void explain_host(const char *obstacle)
{
	answer("Your own programs", obstacle);
	answer_by_event("Hardware counters", "cycles:u");
	answer_by_event("Time in the kernel", "cpu-clock");
	explain_kernel_names();
	explain_system_wide(obstacle);
	explain_tracepoints();
	printf("\nkernel.perf_event_paranoid is %d. At most %" PRId64
	       " samples a second are taken on a CPU\n(kernel.perf_event_max_sample_rate).\n",
	       op_perf_paranoia(),
	       op_read_number(AT_FDCWD, "/proc/sys/kernel/perf_event_max_sample_rate", 0));
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *obstacle = NULL;
	int verbose = 0, failure;
	const struct poptOption table[] = { { "verbose", 'v', POPT_ARG_NONE, &verbose, 0,
					      "explain what this host allows, and how to get more",
					      NULL },
					    POPT_TABLEEND };
	g_auto(GStrv) words = op_cli_parse(&program, argc, argv, table, &error);

	if (words && *words)
		op_set_error(&error, OP_ERROR_USAGE, "op-check-perfevents takes no argument");
	if (!words || error)
		return op_cli_finish(&program, error);
	failure = try_event("cpu-clock:u", &obstacle);
	if (verbose)
		explain_host(obstacle);
	return failure ? failure : op_cli_finish(&program, NULL);
}
