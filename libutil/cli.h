/* What every main() shares.  Only this and progress.h print; the other libraries never do. */
#pragma once

#include <popt.h>
#include <stdio.h>

#include "libutil/error.h"

struct op_program {
	const char *name;
	const char *synopsis; /* what follows the name in a usage line */
	const char *about;    /* a few lines for --help */
	/* Options end at the first other word, may be shortened, and include -h and -u. */
	bool runs_command;
};

/*
 * Parses the command line by @options, adding --help, --usage and --version.  Returns the other
 * words, or NULL if there is nothing more to do: then @error is set unless help was printed.
 *
 * The strings that popt stores belong to the caller.
 */
GStrv op_cli_parse(const struct op_program *program, int argc, const char **argv,
		   const struct poptOption *options, GError **error);

/* Opens @path for a report, or returns standard output for NULL. */
FILE *op_cli_open_output(const char *path, GError **error);

/* Closes what op_cli_open_output() gave, and fails if any of it could not be written. */
bool op_cli_close_output(FILE *out, const char *path, GError **error);

/* Prints each string of @lines on standard error, and forgets them. */
void op_cli_print_notes(GPtrArray *lines);

/* Prints @error as it is, checks that standard output was written, and returns the exit status. */
int op_cli_finish(const struct op_program *program, const GError *error);
