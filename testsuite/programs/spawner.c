/*
 * usage: spawner process|thread
 * Works for less than a period between children that end at once, and then as long on its own.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

#define ROUNDS 3000

/* Too short for SPIN(), whose turns are long.  Equal rounds could keep step with the period. */
#define WORK()                                                \
	REPEAT_FOR (random() % 200)                           \
		for (unsigned turn = 0; turn < 20000; turn++) \
	__asm__ volatile("" : "+r"(turn))

static KEPT void between_children(void)
{
	WORK();
}

static KEPT void alone(void)
{
	WORK();
}

static void *end_at_once(void *unused)
{
	return unused;
}

static void outlive_child(const char *kind)
{
	pthread_t thread;

	if (!strcmp(kind, "thread")) {
		if (!pthread_create(&thread, NULL, end_at_once, NULL))
			pthread_join(thread, NULL);
	} else if (fork()) {
		wait(NULL);
	} else {
		_exit(0);
	}
}

int main(int argc, char **argv)
{
	for (int round = 0; round < ROUNDS; round++) {
		between_children();
		outlive_child(argv[argc - 1]);
	}
	for (int round = 0; round < ROUNDS; round++)
		alone();
	return 0;
}
