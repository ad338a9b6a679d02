/*
 * usage: ticker FILE [slowly]
 * Works until it is stopped, and keeps in FILE the milliseconds that it has used.
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "work.h"

static KEPT void tick(void)
{
	SPIN(2000);
}

int main(int argc, char **argv)
{
	int fd = argc > 1 ? open(argv[1], O_WRONLY | O_CREAT, 0644) : -1;

	while (cpu_microseconds() < 60000000) {
		char text[32];

		tick();
		snprintf(text, sizeof(text), "%10lld\n", cpu_microseconds() / 1000);
		if (pwrite(fd, text, 11, 0) != 11)
			return 1;
		if (argc > 2)
			usleep(20000);
	}
	return 0;
}
