/*
 * Blocks in two places and in a second thread, and prints how many microseconds each took.  With
 * an argument, it only waits for a signal.
 */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "work.h"

static long long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static KEPT long long naps(void)
{
	long long start = microseconds();

	usleep(30000);
	return microseconds() - start;
}

static KEPT long long polls(void)
{
	long long start = microseconds();

	poll(NULL, 0, 10);
	return microseconds() - start;
}

static int dozer;

static KEPT void *dozes(void *total)
{
	long long start = microseconds();

	dozer = gettid();
	usleep(150000);
	*(long long *)total = microseconds() - start;
	return NULL;
}

int main(int argc, char **argv __attribute__((unused)))
{
	long long napped = 0, polled = 0, dozed = 0;
	pthread_t thread;

	if (argc > 1)
		return pause();
	if (pthread_create(&thread, NULL, dozes, &dozed))
		return 1;
	for (int round = 0; round < 10; round++) {
		napped += naps();
		polled += polls();
		SPIN(3000);
	}
	pthread_join(thread, NULL);
	printf("naps %lld polls %lld dozes %lld dozer %d\n", napped, polled, dozed, dozer);
	return 0;
}
