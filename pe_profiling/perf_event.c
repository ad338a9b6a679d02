#include "pe_profiling/perf_event.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"

#define ONLINE_CPUS "/sys/devices/system/cpu/online"
#define MOST_CPUS 65536

/* Newest first. */
static bool drop_a_feature(struct perf_event_attr *attr)
{
	if (attr->read_format & PERF_FORMAT_LOST)
		attr->read_format &= ~(uint64_t)PERF_FORMAT_LOST;
	else if (attr->build_id)
		attr->build_id = 0;
	else
		return false;
	return true;
}

int op_perf_open(struct perf_event_attr *attr, int pid, int cpu)
{
	struct perf_event_attr tried = *attr;
	int fd;

	do
		fd = (int)syscall(SYS_perf_event_open, &tried, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	while (fd < 0 && errno == EINVAL && drop_a_feature(&tried));
	if (fd >= 0)
		*attr = tried;
	return fd;
}

int op_perf_paranoia(void)
{
	return (int)op_read_number(AT_FDCWD, "/proc/sys/kernel/perf_event_paranoid", 2);
}

static char *explain_refusal(const struct op_event *event)
{
	int paranoia = op_perf_paranoia(), needed = event->attr.exclude_kernel ? 2 : 1;

	if (paranoia > needed && geteuid())
		return g_strdup_printf("%s needs root%s, because kernel.perf_event_paranoid is %d. "
				       "`sysctl kernel.perf_event_paranoid=%d` lifts that.",
				       event->name, needed == 1 ? " to see into the kernel" : "",
				       paranoia, needed);
	return g_strdup("Either the process is another user's, or a security policy forbids "
			"perf_event_open. A container needs --cap-add PERFMON.");
}

static char *explain(const struct op_event *event, int number)
{
	switch (number) {
	case EACCES:
	case EPERM:
		return explain_refusal(event);
	case ENOENT:
	case ENODEV:
		return g_strdup_printf(
			"This host has no hardware counter for %s; most virtual machines "
			"have none. cpu-clock works everywhere.",
			event->name);
	case EOPNOTSUPP:
		return g_strdup_printf("This host's counters cannot sample %s that way.",
				       event->name);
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
	g_autofree char *why = explain(event, number);

	return op_fail(error, OP_ERROR_UNSUPPORTED, "perf_event_open failed with %s\n%s",
		       strerror(number), why);
}

GArray *op_online_cpus(GError **error)
{
	g_autoptr(GString) text = op_read_file(AT_FDCWD, ONLINE_CPUS, NULL);
	/* A chroot may have no /sys. */
	g_autofree char *guess =
		text ? NULL : g_strdup_printf("0-%ld", sysconf(_SC_NPROCESSORS_CONF) - 1);
	GArray *cpus = op_parse_ranges(text ? text->str : guess, MOST_CPUS);

	if (!cpus)
		op_set_error(error, OP_ERROR_CORRUPT, ONLINE_CPUS " is not a list of CPUs");
	return cpus;
}

void op_raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}
