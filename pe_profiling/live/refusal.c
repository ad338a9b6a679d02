#include "pe_profiling/live/refusal.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"
#include "pe_profiling/live/perf_event.h"

bool op_is_absence(int number)
{
	return number == ENOENT || number == ENODEV || number == ENXIO || number == EOPNOTSUPP;
}

int op_perf_paranoia(void)
{
	return (int)op_read_number(AT_FDCWD, "/proc/sys/kernel/perf_event_paranoid", 2);
}

bool op_perf_check_system_wide(GError **error)
{
	int failure = op_perf_try(op_perf_dummy((struct perf_event_attr){ 0 }), NULL, -1,
				  MAX(sched_getcpu(), 0));

	return (failure != EACCES && failure != EPERM) ||
	       op_fail(error, OP_ERROR_DENIED,
		       "To do system-wide profiling, either you must be root or\n"
		       "kernel.perf_event_paranoid must be 0 or less; it is %d.",
		       op_perf_paranoia());
}

static char *explain_refusal(const struct op_event *event)
{
	static const char *const reasons[] = { " to watch whole CPUs", " to see into the kernel",
					       "" };
	int paranoia = op_perf_paranoia(), needed = event->kernel ? 1 : 2;

	if (op_event_encoding(event, 0)->kind == OP_PMU_SHARED)
		needed = 0;
	if (paranoia > needed && geteuid())
		return g_strdup_printf("%s needs root%s, because kernel.perf_event_paranoid is %d. "
				       "`sysctl kernel.perf_event_paranoid=%d` lifts that.",
				       event->name, reasons[needed], paranoia, needed);
	return g_strdup("Either the process is another user's, or a security policy forbids "
			"perf_event_open. A container needs --cap-add PERFMON.");
}

static char *explain_absence(const struct op_event *event)
{
	const struct op_encoding *first = op_event_encoding(event, 0);
	struct perf_event_attr cycles = { .size = sizeof(cycles), .exclude_kernel = 1 };

	if (first->cpus && !first->cpus->len)
		return g_strdup_printf("%s is counted by %s, which has no CPU on this host.",
				       event->name, first->pmu);
	if (first->type == PERF_TYPE_SOFTWARE || first->type == PERF_TYPE_TRACEPOINT)
		return g_strdup_printf("This kernel does not have %s.", event->name);
	if (first->kind != OP_PMU_TASK || !op_perf_try(cycles, NULL, 0, -1))
		return g_strdup_printf(
			"This host's PMU %s does not have %s. ophelp lists the events.", first->pmu,
			event->name);
	return g_strdup_printf("This host has no hardware counter for %s; most virtual machines "
			       "have none. cpu-clock works everywhere.",
			       event->name);
}

/* The kernel gives one errno for many things, so ask it for less until it agrees. */
static char *explain_rejection(const struct op_event *event)
{
	const struct op_encoding *first = op_event_encoding(event, 0);
	struct perf_event_attr attr = op_event_attr(event, first);
	int cpu = first->cpus && first->cpus->len ? g_array_index(first->cpus, int, 0) : -1;
	int pid = first->kind == OP_PMU_SHARED ? -1 : 0;
	bool as_asked = !op_perf_try(attr, first, pid, cpu);

	if (!as_asked && !op_perf_try(attr, first, -1, cpu < 0 ? MAX(sched_getcpu(), 0) : cpu))
		return g_strdup_printf("%s cannot follow a task. Use --system-wide.", event->name);
	attr.exclude_kernel = attr.exclude_user = attr.exclude_hv = 0;
	if (!as_asked && !op_perf_try(attr, first, pid, cpu))
		return g_strdup_printf(
			"%s cannot tell the kernel from user space. Leave out the modes.",
			event->name);
	attr = op_event_attr(event, first);
	attr.sample_period = attr.precise_ip = 0;
	if (!as_asked && !op_perf_try(attr, first, pid, cpu))
		return g_strdup_printf("%s can be counted with ocount, but not sampled.",
				       event->name);
	return g_strdup_printf("PMU %s does not accept %s with these settings.", first->pmu,
			       event->name);
}

char *op_perf_cause(const struct op_event *event, int number)
{
	switch (number) {
	case EACCES:
	case EPERM:
		return explain_refusal(event);
	case ENOENT:
	case ENODEV:
	case ENXIO:
		return explain_absence(event);
	case EINVAL:
	case EOPNOTSUPP:
		return explain_rejection(event);
	case E2BIG:
		return g_strdup_printf("%s sets config3, which needs Linux 6.3.", event->name);
	case ENOSYS:
		return g_strdup("Your kernel does not implement a required syscall: it was built "
				"without CONFIG_PERF_EVENTS, or a sandbox hides it.");
	case EBUSY:
		return g_strdup(
			"Performance monitor unit is busy. Stop the other profiler that holds it.");
	case EMFILE:
		return g_strdup(
			"Each thread takes a descriptor for each CPU and event. Raise the hard "
			"limit (ulimit -Hn), or use --system-wide.");
	default:
		return g_strdup_printf("The kernel does not accept %s with these settings.",
				       event->name);
	}
}

bool op_perf_explain(const struct op_event *event, int number, GError **error)
{
	g_autofree char *why = op_perf_cause(event, number);

	return op_fail(error, OP_ERROR_UNSUPPORTED, "perf_event_open failed with %s\n%s",
		       strerror(number), why);
}
