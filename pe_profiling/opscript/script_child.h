/* A user's script, running with a pipe as its standard input. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct op_script_child {
	const char *path;
	pid_t pid;
	FILE *input;
};

/*
 * Runs @path, which need not be executable, with the interpreter that its first line or else its
 * suffix names.  No shell is involved.  From then on this process ignores SIGPIPE.
 */
bool op_script_child_start(struct op_script_child *child, const char *path, GError **error);

/* Ends its input and waits.  Fails if the script did. */
bool op_script_child_finish(struct op_script_child *child, GError **error);
