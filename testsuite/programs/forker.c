/*
 * Has many idle threads, so that attaching takes a while, and forks every millisecond until the
 * file "go" appears.  Then each child works for a moment.
 */
#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

static void *idle(void *unused)
{
	pause();
	return unused;
}

static KEPT void in_child(void)
{
	SPIN(2000);
}

int main(void)
{
	int gate[2];
	char nothing;

	for (int i = 0; i < 300; i++)
		pthread_create(&(pthread_t){ 0 }, NULL, idle, NULL);
	if (pipe(gate))
		return 1;
	close(creat("ready", 0644));
	for (int children = 0; children < 500 && access("go", F_OK); children++, usleep(1000)) {
		if (fork())
			continue;
		close(gate[1]);
		if (!read(gate[0], &nothing, 1))
			in_child();
		_exit(0);
	}
	for (int waits = 0; access("go", F_OK) && waits < 6000; waits++)
		usleep(10000);
	close(gate[1]);
	while (wait(NULL) > 0)
		;
	return 0;
}
