/* usage: stage MICROSECONDS [COMMAND...]: spins in the function NAME, then becomes the command. */
#include <stdlib.h>
#include <unistd.h>

#include "work.h"

#ifndef NAME
#define NAME one
#endif

static KEPT void NAME(long microseconds)
{
	SPIN(microseconds);
}

int main(int argc, char **argv)
{
	NAME(strtol(argv[1], NULL, 10));
	return argc > 2 ? execv(argv[2], argv + 2) : 0;
}
