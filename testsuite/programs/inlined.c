/* Spends 60% of its time in leaf() under middle(), 30% in leaf() alone, and 10% outside both. */
#include "work.h"

#define INLINED static inline __attribute__((always_inline))

INLINED void leaf(long microseconds)
{
	SPIN(microseconds); /* in leaf */
}

INLINED void middle(void)
{
	leaf(120000); /* middle calls leaf */
}

KEPT static void host(void)
{
	middle();    /* host calls middle */
	leaf(60000); /* host calls leaf */
	SPIN(20000);
}

int main(void)
{
	host();
	return 0;
}
