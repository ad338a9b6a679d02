/*
 * Preloaded into operf, it has restless.c take a step whenever operf maps a ring, opens an event
 * in the process $RESTLESS or lists its threads.  It waits for that, as if operf were preempted.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static void step(void)
{
	int saved = errno, asked = open("asked", O_RDWR), answered = open("answered", O_RDWR);
	char byte;

	if (write(asked, "s", 1) != 1 || read(answered, &byte, 1) != 1 ||
	    read(answered, &byte, 1) != 1)
		abort();
	close(asked);
	close(answered);
	errno = saved;
}

long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall"), words[6], result;
	va_list arguments;

	va_start(arguments, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(arguments, long);
	va_end(arguments);
	result = real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
	/* Two CPUs show all that more would.  An event on no one CPU is not part of attaching. */
	if (number == SYS_perf_event_open && (int)words[1] > 0 && (unsigned)words[2] < 2)
		step();
	return result;
}

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	void *(*real)(void *, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap");
	void *result = real(address, size, protection, flags, fd, offset);
	static int rings;

	if (flags == MAP_SHARED && protection & PROT_WRITE && rings++ < 4)
		step();
	return result;
}

DIR *opendir(const char *path)
{
	DIR *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
	char threads[64];

	snprintf(threads, sizeof(threads), "/proc/%s/task", getenv("RESTLESS"));
	if (!strcmp(path, threads))
		step();
	return real(path);
}
