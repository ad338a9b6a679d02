/*
 * usage: known_events N [FIFO]
 * Two threads each fault on N pages and call getppid() N times.  Given a FIFO, both exist but wait
 * until it has been opened for writing.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "work.h"

static pthread_barrier_t start;
static long count;

KEPT static void *cause_events(void *unused)
{
	long page = sysconf(_SC_PAGESIZE);
	volatile char *memory = mmap(NULL, count * page, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)memory, count * page, MADV_NOHUGEPAGE);
	pthread_barrier_wait(&start);
	for (long i = 0; i < count; i++)
		memory[i * page] = (char)getppid();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t other;

	count = strtol(argv[1], NULL, 10);
	pthread_barrier_init(&start, NULL, 2);
	pthread_create(&other, NULL, cause_events, NULL);
	if (argc > 2)
		close(open(argv[2], O_RDONLY));
	cause_events(NULL);
	return pthread_join(other, NULL);
}
