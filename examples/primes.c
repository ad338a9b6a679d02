/* Counts primes in two ways, one of which is much slower.  The profile shows which, and why. */
#include <stdbool.h>
#include <stdio.h>

#define LIMIT 4000000

static __attribute__((noinline)) int count_by_division(void)
{
	int primes = 0;

	for (unsigned n = 2; n < LIMIT; n++) {
		unsigned divisor = 2;

		while (divisor * divisor <= n && n % divisor)
			divisor++;
		primes += divisor * divisor > n;
	}
	return primes;
}

static __attribute__((noinline)) int count_by_sieve(void)
{
	static bool composite[LIMIT];
	int primes = 0;

	for (unsigned n = 2; n < LIMIT; n++) {
		if (composite[n])
			continue;
		primes++;
		for (unsigned multiple = 2 * n; multiple < LIMIT; multiple += n)
			composite[multiple] = true;
	}
	return primes;
}

int main(void)
{
	printf("%d primes by division, %d by the sieve\n", count_by_division(), count_by_sieve());
	return 0;
}
