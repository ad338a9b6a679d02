/* Work of a known cost, for programs whose profile is known beforehand. */
#pragma once

#include <time.h>

/* It stays a function of its own, with its name, at any level of optimisation. */
#ifdef __clang__
#define KEPT __attribute__((noinline))
#else
#define KEPT __attribute__((noipa))
#endif

static inline long long cpu_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

/*
 * Uses that much of this thread's CPU time, all on the line that says so.  Going by the clock
 * keeps the shares true on a busy host.
 */
#define SPIN(microseconds)                                                                   \
	for (long long end = cpu_microseconds() + (microseconds); cpu_microseconds() < end;) \
		for (unsigned turn = 0; turn < 100000; turn++)                               \
	__asm__ volatile("" : "+r"(turn))
