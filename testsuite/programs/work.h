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

/* A turn that seems to take longer was held up by a hypervisor, and no timer ticked meanwhile. */
#define LONGEST_TURN 5000

/* Repeats a short statement for that much of this thread's CPU time, however busy the host is. */
#define REPEAT_FOR(microseconds)                                                         \
	for (long long left = (microseconds), last = cpu_microseconds(), took; left > 0; \
	     took = cpu_microseconds() - last, last += took,                             \
		       left -= took < LONGEST_TURN ? took : LONGEST_TURN)

/* Uses that much of it, all on the line that says so. */
#define SPIN(microseconds)                                     \
	REPEAT_FOR (microseconds)                              \
		for (unsigned turn = 0; turn < 100000; turn++) \
	__asm__ volatile("" : "+r"(turn))
