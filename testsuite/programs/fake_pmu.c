/*
 * Preloaded, it stands in for hardware counters: the clock serves every event that is not the
 * kernel's own.  It logs what was opened to pmu.log, and takes its faults from the environment:
 *
 *   FAKE_PRECISE=N  the highest precise level
 *   FAKE_OLD=1      the kernel knows no build ids and no count of losses
 *   FAKE_LACKS=T    the PMU of type T has no events
 *   FAKE_ERRNO=N    every event is refused with that errno
 *   FAKE_SHARE=P    between any two reads, a counter counts 1000 in P percent of the time
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_FDS 4096
#define SMALL_CORES 108 /* the type of the PMU of every CPU but the first */
#define TOP_DOWN_SHARE 0x8200

static uint64_t reads[MOST_FDS]; /* 0 unless the descriptor is ours */

static long setting(const char *name, long otherwise)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 10) : otherwise;
}

static int is_hardware(const struct perf_event_attr *attr)
{
	return attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT;
}

static int refusal(const struct perf_event_attr *attr, int cpu, int leader)
{
	long pmu = attr->type == PERF_TYPE_HARDWARE ? (long)(attr->config >> 32) : attr->type;

	if (!pmu && cpu > 0)
		pmu = SMALL_CORES;
	if (setting("FAKE_OLD", 0) && (attr->build_id || attr->read_format & PERF_FORMAT_LOST))
		return EINVAL;
	if (pmu == setting("FAKE_LACKS", -1))
		return ENOENT;
	if (attr->precise_ip > setting("FAKE_PRECISE", 3))
		return EOPNOTSUPP;
	return attr->config == TOP_DOWN_SHARE && leader < 0 ? EINVAL :
							      (int)setting("FAKE_ERRNO", 0);
}

static void log_event(const struct perf_event_attr *attr, int pid, int cpu)
{
	FILE *log = fopen("pmu.log", "ae");
	unsigned long long config3 = attr->size > 128 ? ((const uint64_t *)attr)[16] : 0;

	if (!log)
		return;
	fprintf(log, "%s type=%u config=%#llx config3=%#llx precise=%d task=%d cpu=%d\n",
		attr->sample_type || attr->read_format ? "open" : "probe", attr->type, attr->config,
		config3, attr->precise_ip, pid >= 0, cpu);
	fclose(log);
}

long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall"), fd, rest[5];
	struct perf_event_attr *asked, attr;
	va_list arguments;

	va_start(arguments, number);
	asked = va_arg(arguments, void *);
	for (int i = 0; i < 5; i++)
		rest[i] = va_arg(arguments, long);
	va_end(arguments);
	if (number != SYS_perf_event_open)
		return real(number, asked, rest[0], rest[1], rest[2], rest[3], rest[4]);
	errno = refusal(asked, (int)rest[1], (int)rest[2]);
	if (errno)
		return -1;
	attr = *asked;
	if (is_hardware(asked)) {
		log_event(asked, (int)rest[0], (int)rest[1]);
		attr.size = sizeof(attr);
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
		attr.precise_ip = 0;
	}
	fd = real(number, &attr, rest[0], rest[1], rest[2], rest[3]);
	if (fd >= 0 && fd < MOST_FDS)
		reads[fd] = is_hardware(asked) && asked->read_format && getenv("FAKE_SHARE");
	return fd;
}

ssize_t read(int fd, void *buffer, size_t size)
{
	ssize_t (*real)(int, void *, size_t) = dlsym(RTLD_NEXT, "read");
	uint64_t *totals = buffer;

	if (fd < 0 || fd >= MOST_FDS || !reads[fd])
		return real(fd, buffer, size);
	totals[0] = setting("FAKE_SHARE", 100) ? reads[fd] * 1000 : 0;
	totals[1] = reads[fd] * 100;
	totals[2] = reads[fd]++ * setting("FAKE_SHARE", 100);
	return (ssize_t)size;
}
