/*
 * Stops its parent, the profiler, and maps code until the kernel has no room left to tell of it.
 * Then it becomes the program in its arguments, which lets the parent go on.
 */
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "work.h"

/* Each build gives it another name. */
#ifndef PLACE
#define PLACE before
#endif

static KEPT void PLACE(void)
{
	SPIN(400000);
}

int main(int argc, char **argv)
{
	cpu_set_t here;

	if (argc == 1) {
		kill(getppid(), SIGCONT);
		PLACE();
		return 0;
	}
	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	sched_setaffinity(0, sizeof(here), &here);
	kill(getppid(), SIGSTOP);
	for (int i = 0; i < 20000; i++)
		munmap(mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
	return execv(argv[1], argv + 1);
}
