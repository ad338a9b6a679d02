#include "pe_profiling/opscript/fault_guard.h"

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SPARE_STACK_SIZE (64 << 10)

static const int faults[] = { SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT };
static struct sigaction usual_actions[NSIG];
static const char *volatile last_words;
static FILE *output;
static pid_t output_reader;

/* The heap may be broken, but the stream was not in use, and flushing it allocates nothing. */
static void deliver_output(void)
{
	fflush_unlocked(output);
	if (!output_reader)
		return;
	close(fileno(output));
	waitpid(output_reader, NULL, 0);
}

static void on_fault(int number)
{
	if (last_words) {
		G_GNUC_UNUSED ssize_t written;

		deliver_output();
		written = write(STDERR_FILENO, last_words, strlen(last_words));
		_exit(EXIT_FAILURE);
	}
	sigaction(number, &usual_actions[number], NULL);
	raise(number);
}

/* The fault may be that the stack has run out. */
static void install(void)
{
	static char spare[SPARE_STACK_SIZE];
	const struct sigaction action = { .sa_handler = on_fault, .sa_flags = SA_ONSTACK };
	stack_t usual;

	if (!sigaltstack(NULL, &usual) && usual.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){ .ss_sp = spare, .ss_size = sizeof(spare) }, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
		sigaction(faults[i], &action, &usual_actions[faults[i]]);
}

void op_fault_guard_protect(FILE *out, pid_t reader)
{
	output = out;
	output_reader = reader;
}

/* The handler stays, so that each use costs no system call. */
void op_fault_guard_begin(const char *message)
{
	static bool installed;

	if (!installed)
		install();
	installed = true;
	last_words = message;
}

void op_fault_guard_end(void)
{
	last_words = NULL;
}
