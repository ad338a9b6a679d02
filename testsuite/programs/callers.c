/*
 * Of each 20 ms round, work() takes 6 ms under light(), 10 under heavy() and 4 under a recursion
 * that passes through even() and odd() five times.
 */
#include "work.h"

/* Keeps the call before it from becoming a jump. */
#define NO_TAIL_CALL() __asm__ volatile("")

static KEPT void work(int microseconds)
{
	SPIN(microseconds);
}

static KEPT void light(void)
{
	work(6000);
	NO_TAIL_CALL();
}

static KEPT void heavy(void)
{
	work(10000);
	NO_TAIL_CALL();
}

static void even(int depth);

static KEPT void odd(int depth)
{
	even(depth - 1);
	NO_TAIL_CALL();
}

static KEPT void even(int depth)
{
	if (depth)
		odd(depth - 1);
	else
		work(4000);
	NO_TAIL_CALL();
}

int main(void)
{
	for (int round = 0; round < 15; round++) {
		light();
		heavy();
		even(10);
	}
	return 0;
}
