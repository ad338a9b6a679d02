/* Spends its time getting into other images: through the PLT, into the vdso and the kernel. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "work.h"

int main(void)
{
	struct timespec now;
	unsigned sum = 0;

	while (cpu_microseconds() < 300000) {
		for (int i = 0; i < 20000; i++)
			sum += abs(i);
		for (int i = 0; i < 1000; i++)
			clock_gettime(CLOCK_MONOTONIC, &now);
		for (int i = 0; i < 200; i++)
			syscall(SYS_getppid);
	}
	return sum == 1;
}
