/* Works for 100 ms on CPU 0 and then for 200 ms on CPU 1, where it maps nothing. */
#include <sched.h>
#include <stdlib.h>

#include "work.h"

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		exit(1);
}

KEPT static void on_first(void)
{
	SPIN(100000);
}

KEPT static void on_second(void)
{
	SPIN(200000);
}

int main(void)
{
	move_to(0);
	on_first();
	move_to(1);
	on_second();
	return 0;
}
