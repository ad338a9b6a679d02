#include "pe_profiling/opscript/fault_guard.h"

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int faults[] = { SIGFPE, SIGSEGV, SIGBUS };
static struct sigaction usual_actions[NSIG];
static const char *volatile last_words;

static void on_fault(int number)
{
	if (last_words) {
		G_GNUC_UNUSED ssize_t written =
			write(STDERR_FILENO, last_words, strlen(last_words));

		_exit(EXIT_FAILURE);
	}
	sigaction(number, &usual_actions[number], NULL);
	raise(number);
}

/* The handler stays, so that each use costs no system call. */
void op_fault_guard_begin(const char *message)
{
	static bool installed;

	for (size_t i = 0; !installed && i < G_N_ELEMENTS(faults); i++)
		sigaction(faults[i], &(struct sigaction){ .sa_handler = on_fault },
			  &usual_actions[faults[i]]);
	installed = true;
	last_words = message;
}

void op_fault_guard_end(void)
{
	last_words = NULL;
}
