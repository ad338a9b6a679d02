/*
 * usage: alternates OTHER
 * Works for a moment, then becomes OTHER, which becomes it again.  Of two builds, one with -DSWAP,
 * each has its idle function where the other has its busy one.
 */
#include <unistd.h>

#include "work.h"

#ifdef SWAP
#define LOWER never_runs
#define UPPER always_runs
#else
#define LOWER always_runs
#define UPPER never_runs
#endif

__attribute__((used)) static KEPT void LOWER(void)
{
	SPIN(2000);
}

__attribute__((used)) static KEPT void UPPER(void)
{
	SPIN(2001);
}

int main(int argc, char **argv)
{
	always_runs();
	return argc > 1 ? execl(argv[1], argv[1], argv[0], NULL) : 0;
}
