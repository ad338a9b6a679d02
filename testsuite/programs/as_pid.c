/* as_pid PID COMMAND...: runs the command under that process id.  It needs a pid namespace. */
#include <linux/sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	pid_t wanted = argc > 2 ? (pid_t)strtol(argv[1], NULL, 10) : 0;
	struct clone_args request = { .exit_signal = SIGCHLD,
				      .set_tid = (uintptr_t)&wanted,
				      .set_tid_size = 1 };
	long child = syscall(SYS_clone3, &request, sizeof(request));
	int status;

	if (!child)
		execvp(argv[2], argv + 2);
	return child <= 0 || wait(&status) < 0 || status;
}
