/* Splits its time 50:30:20 over three functions.  The argument is the number of 20 ms rounds. */
#include <stdlib.h>

#include "work.h"

static KEPT void half(void)
{
	SPIN(10000);
}

static KEPT void third(void)
{
	SPIN(6000);
}

static KEPT void fifth(void)
{
	SPIN(4000);
}

int main(int argc, char **argv)
{
	for (long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 15; rounds > 0; rounds--) {
		half();
		third();
		fifth();
	}
	return 0;
}
