/* Three threads that work 50:30:20.  Two name themselves, one with bytes that are not text. */
#include <pthread.h>

#include "work.h"

static KEPT void *reader(void *unused)
{
	SPIN(10000);
	pthread_setname_np(pthread_self(), "the reader");
	SPIN(140000);
	return unused;
}

static KEPT void *writer(void *unused)
{
	pthread_setname_np(pthread_self(), "two\nlines");
	SPIN(90000);
	return unused;
}

int main(void)
{
	pthread_t threads[2];

	pthread_create(&threads[0], NULL, reader, NULL);
	pthread_create(&threads[1], NULL, writer, NULL);
	SPIN(60000);
	return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
