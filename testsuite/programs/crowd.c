/*
 * usage: crowd THREADS
 * Starts the threads, creates the file "ready" and waits for "go".  Then the odd ones work three
 * times as long as the even ones, and one more thread starts late.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "work.h"

static pthread_barrier_t start;

static KEPT void *odd(void *unused)
{
	pthread_barrier_wait(&start);
	SPIN(1500);
	return unused;
}

static KEPT void *even(void *unused)
{
	pthread_barrier_wait(&start);
	SPIN(500);
	return unused;
}

static KEPT void *late(void *unused)
{
	SPIN(150000);
	return unused;
}

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 2;
	pthread_t *threads = calloc(count + 1, sizeof(*threads));

	pthread_barrier_init(&start, NULL, count + 1);
	for (long i = 0; i < count; i++)
		if (pthread_create(&threads[i], NULL, i % 2 ? odd : even, NULL))
			exit(1);
	close(creat("ready", 0644));
	for (int waits = 0; access("go", F_OK) && waits < 6000; waits++)
		usleep(10000);
	pthread_barrier_wait(&start);
	pthread_create(&threads[count], NULL, late, NULL);
	for (long i = 0; i <= count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return 0;
}
