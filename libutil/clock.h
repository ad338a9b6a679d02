#pragma once

#include <stdint.h>
#include <time.h>

#define OP_MILLISECOND INT64_C(1000000)
#define OP_SECOND INT64_C(1000000000)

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
