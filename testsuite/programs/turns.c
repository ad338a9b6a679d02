/*
 * Gives ./one.so and ./two.so 75 % and 25 % of its time, taking turns at one address.  With an
 * argument, it moves to another CPU between loading a library and running it.
 */
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static cpu_set_t allowed;

static void move_on(void)
{
	int cpu = sched_getcpu();
	cpu_set_t next;

	do
		cpu = (cpu + 1) % CPU_SETSIZE;
	while (!CPU_ISSET(cpu, &allowed));
	CPU_ZERO(&next);
	CPU_SET(cpu, &next);
	sched_setaffinity(0, sizeof(next), &next);
}

static void *take_turn(const char *path, const char *name, long microseconds, int moving)
{
	void *library = dlopen(path, RTLD_NOW);
	void *function = library ? dlsym(library, name) : NULL;

	if (!function)
		exit(1);
	if (moving)
		move_on();
	((void (*)(long))function)(microseconds);
	dlclose(library);
	return function;
}

int main(int argc, char **argv __attribute__((unused)))
{
	int shared = 0;

	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (int round = 0; round < 50; round++) {
		void *first = take_turn("./one.so", "one", 6000, argc > 1);

		shared += take_turn("./two.so", "two", 2000, argc > 1) == first;
	}
	printf("%d rounds at one address\n", shared);
	return 0;
}
