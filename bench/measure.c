/*
 * usage: measure REPORT COMMAND...
 * Writes "WALL-NS CPU-NS PEAK-KB" for the command's own process to REPORT, and exits as it did.
 * getrusage() will not do: it mixes a recorder's cost with that of the program it records.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libutil/clock.h"

static long peak_kilobytes(pid_t pid)
{
	char line[256];
	long peak = 0;
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%d/status", pid);
	status = fopen(line, "r");
	while (status && fgets(line, sizeof(line), status))
		if (!strncmp(line, "VmHWM:", strlen("VmHWM:")))
			peak = strtol(line + strlen("VmHWM:"), NULL, 10);
	if (status)
		fclose(status);
	return peak;
}

/* Lets the traced @pid run until it is a zombie, reading its peak just before its memory goes. */
static long follow(pid_t pid, siginfo_t *info)
{
	long peak = 0;

	while (!waitid(P_PID, pid, info, WEXITED | WNOWAIT) && info->si_code == CLD_TRAPPED) {
		long signal_number = info->si_status;

		if (signal_number >> 8 == PTRACE_EVENT_EXIT)
			peak = peak_kilobytes(pid);
		ptrace(PTRACE_SETOPTIONS, pid, 0, PTRACE_O_TRACEEXIT | PTRACE_O_TRACEEXEC);
		ptrace(PTRACE_CONT, pid, 0, (signal_number & 0xff) == SIGTRAP ? 0 : signal_number);
	}
	return peak;
}

int main(int argc, char **argv)
{
	FILE *report = argc > 2 ? fopen(argv[1], "we") : NULL;
	int64_t start = op_now(CLOCK_MONOTONIC), wall;
	pid_t pid = report ? fork() : -1;
	siginfo_t info = { 0 };
	clockid_t clock;
	long peak;

	if (pid <= 0) {
		if (!pid && !ptrace(PTRACE_TRACEME, 0, 0, 0))
			execvp(argv[2], argv + 2);
		perror("measure REPORT COMMAND...");
		return 127;
	}
	clock_getcpuclockid(pid, &clock);
	peak = follow(pid, &info);
	wall = op_now(CLOCK_MONOTONIC) - start;
	fprintf(report, "%lld %lld %ld\n", (long long)wall, (long long)op_now(clock), peak);
	if (fclose(report))
		return 127;
	return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}
