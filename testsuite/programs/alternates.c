/*
 * usage: alternates OTHER
 * Works for a moment, then becomes OTHER, which becomes it again.
 */
#include <unistd.h>

#include "swapped.h"

int main(int argc, char **argv)
{
	always_runs();
	return argc > 1 ? execl(argv[1], argv[1], argv[0], NULL) : 0;
}
