/* Loads the library in the first argument, deletes the other arguments, and runs its one(). */
#include <dlfcn.h>
#include <signal.h>
#include <unistd.h>

#include "work.h"

static KEPT void own(void)
{
	SPIN(10000);
}

int main(int argc, char **argv)
{
	void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
	void (*one)(long) = library ? (void (*)(long))dlsym(library, "one") : NULL;

	if (!one)
		return 1;
	for (int i = 2; i < argc; i++)
		unlink(argv[i]);
	/* So that a profiler can attach to it. */
	if (argc > 2)
		raise(SIGSTOP);
	for (int round = 0; round < 20; round++) {
		own();
		one(10000);
	}
	return 0;
}
