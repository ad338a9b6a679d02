/*
 * Preloaded, it makes the first CPU answer to the number FAKE_CPU.  Events on any other number are
 * accepted and never fire, except on FAKE_OFFLINE, which is refused as an offline CPU is.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_setting(const char *name, int cpu)
{
	const char *value = getenv(name);

	return value && strtol(value, NULL, 10) == cpu;
}

long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall"), rest[5];
	struct perf_event_attr *asked, attr;
	va_list arguments;
	int cpu;

	va_start(arguments, number);
	asked = va_arg(arguments, void *);
	for (int i = 0; i < 5; i++)
		rest[i] = va_arg(arguments, long);
	va_end(arguments);
	cpu = (int)rest[1];
	if (number != SYS_perf_event_open || cpu < 0)
		return real(number, asked, rest[0], rest[1], rest[2], rest[3], rest[4]);
	if (is_setting("FAKE_OFFLINE", cpu)) {
		errno = ENODEV;
		return -1;
	}
	attr = *asked;
	if (!is_setting("FAKE_CPU", cpu)) {
		attr.config = PERF_COUNT_SW_DUMMY;
		attr.mmap = attr.mmap2 = attr.build_id = attr.comm = attr.task = attr.ksymbol = 0;
	}
	return real(number, &attr, rest[0], 0, rest[2], rest[3]);
}
