/*
 * usage: nested [FIRST-US [SECOND-US]]
 * main calls outer, which calls first and second; second's work is in an inlined function.
 */
#include <stdlib.h>

#include "work.h"

static KEPT void first(long microseconds)
{
	SPIN(microseconds);
}

static inline __attribute__((always_inline)) void inside(long microseconds)
{
	SPIN(microseconds);
}

static KEPT void second(long microseconds)
{
	inside(microseconds);
}

static KEPT long outer(long one, long other)
{
	first(one);
	second(other);
	return one;
}

int main(int argc, char **argv)
{
	return !outer(argc > 1 ? strtol(argv[1], NULL, 10) : 150000,
		      argc > 2 ? strtol(argv[2], NULL, 10) : 50000);
}
