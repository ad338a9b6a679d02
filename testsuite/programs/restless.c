/*
 * usage: restless OTHER
 * For each "s" in the FIFO "asked", it starts an orphan and a child, and becomes OTHER.  The child
 * calls exec on each of two CPUs.  Both then write a byte to the FIFO "answered".  After anything
 * but "s" they all work for a moment.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "swapped.h"

/* Descriptors that outlast an exec.  All wait at the gate, and hold the leash until they end. */
enum {
	ASKED = 100,
	ANSWERED,
	GATE,
	GATE_KEY,
	LEASH,
	LEASH_END
};

static char **words;

/* Where that CPU is not to be had, any will do. */
static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void become_other(const char *role, int cpu)
{
	move_to(cpu);
	execl(words[1], words[1], words[0], role, NULL);
	exit(1);
}

static char take(int fd)
{
	char byte;

	return read(fd, &byte, 1) == 1 ? byte : 0;
}

static void answer(void)
{
	if (write(ANSWERED, "", 1) != 1)
		exit(1);
}

static void open_pipe(int ends)
{
	int fds[2];

	if (pipe(fds) || dup2(fds[0], ends) < 0 || dup2(fds[1], ends + 1) < 0)
		exit(1);
	close(fds[0]);
	close(fds[1]);
}

static void start_orphan(void)
{
	int child = fork();

	if (child) {
		waitpid(child, NULL, 0);
		return;
	}
	close(GATE_KEY);
	if (!fork() && !take(GATE))
		always_runs();
	_exit(0);
}

static void lead(void)
{
	if (take(ASKED) == 's') {
		start_orphan();
		if (fork())
			become_other("leader", 0);
		close(GATE_KEY);
		become_other("young", 0);
	}
	close(GATE_KEY);
	close(LEASH_END);
	always_runs();
	take(LEASH);
}

int main(int argc, char **argv)
{
	const char *role = argc > 2 ? argv[2] : NULL;

	words = argv;
	if (!role) {
		dup2(open("asked", O_RDWR), ASKED);
		dup2(open("answered", O_RDWR), ANSWERED);
		open_pipe(GATE);
		open_pipe(LEASH);
		close(creat("ready", 0644));
		lead();
	} else if (!strcmp(role, "leader")) {
		answer();
		lead();
	} else if (!strcmp(role, "young")) {
		become_other("grown", 1);
	} else if (!strcmp(role, "grown")) {
		answer();
		take(GATE);
		move_to(0);
		always_runs();
		become_other("old", 1);
	} else {
		move_to(0);
		always_runs();
	}
	return 0;
}
