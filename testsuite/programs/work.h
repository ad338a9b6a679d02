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

/* In microseconds of this thread's CPU time. */
struct budget {
	long long left, last, longest_turn;
};

/* A turn that takes far longer than the quickest was held up by interrupts or a hypervisor. */
static inline void spend_turn(struct budget *budget)
{
	long long took = cpu_microseconds() - budget->last;

	if (4 * took + 20 < budget->longest_turn)
		budget->longest_turn = 4 * took + 20;
	budget->left -= took < budget->longest_turn ? took : budget->longest_turn;
	budget->last += took;
}

/* Repeats a short statement for that much of this thread's CPU time, however busy the host is. */
#define REPEAT_FOR(microseconds)                                                                   \
	for (struct budget budget = { (microseconds), cpu_microseconds(), 5000 }; budget.left > 0; \
	     spend_turn(&budget))

/* Uses that much of it, all on the line that says so. */
#define SPIN(microseconds)                                     \
	REPEAT_FOR (microseconds)                              \
		for (unsigned turn = 0; turn < 100000; turn++) \
	__asm__ volatile("" : "+r"(turn))
