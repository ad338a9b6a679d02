#pragma once

#include <stdint.h>
#include <time.h>

#define OP_MILLISECOND INT64_C(1000000)
#define OP_SECOND INT64_C(1000000000)

/* Times from files can be anything, so these two stop at the ends of the range. */
static inline int64_t op_time_after(int64_t time, uint64_t duration)
{
	int64_t sum;

	return __builtin_add_overflow(time, duration, &sum) ? INT64_MAX : sum;
}

/* 0 unless @end is later. */
static inline int64_t op_time_between(int64_t start, int64_t end)
{
	return end > start ? op_time_after(0, (uint64_t)end - (uint64_t)start) : 0;
}

static inline int64_t op_nanoseconds(struct timespec time)
{
	return time.tv_sec * OP_SECOND + time.tv_nsec;
}

/* In nanoseconds. */
static inline int64_t op_now(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return op_nanoseconds(now);
}
