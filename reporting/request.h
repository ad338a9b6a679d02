/* What the command lines of the report tools share: which samples, and where their binaries are. */
#pragma once

#include "libop/profile/profile.h"
#include "libutil/cli.h"
#include "reporting/terminal.h"

/* The groups of shared options that only some tools take. */
enum op_request_options {
	OP_TAKES_EXCLUDE_DEPENDENT = 1 << 0,
	OP_TAKES_THRESHOLD = 1 << 1,
	OP_TAKES_SYMBOL_OPTIONS = 1 << 2, /* filters, demangling and merging */
	OP_TAKES_ALL = (1 << 3) - 1,
};

typedef struct op_request {
	const struct op_program *program;
	GStrv words; /* all that is not an option */
	struct op_profile_options options;
	double threshold;
	bool verbose;
	bool only_faults; /* standard error is for what is wrong: no notes, no "Using DIR" */
	GPtrArray *specs, *warnings;
	op_terminal *terminal; /* if standard output is one */
	FILE *out;	       /* what stands for standard output */
	char *session_dir, *root, *merge;
} op_request;

/* Parses @own options and the @shared ones.  False where op_cli_parse() would return NULL. */
bool op_request_parse(op_request *request, const struct op_program *program, int argc,
		      const char **argv, const struct poptOption *own, unsigned shared,
		      GError **error);

/*
 * Loads the profile that @words specify; it must not outlive @request.  If no directory was given,
 * standard error is told "Using DIR for @purpose", unless that is NULL.
 */
op_profile *op_request_load(op_request *request, char *const *words, const char *purpose,
			    GError **error);

/* Parses a percentage from 0 to @most, with or without its sign. */
bool op_parse_percent(const char *text, double most, double *percent);

/* Shows the output, then the warnings and then @error.  Returns the exit status. */
int op_request_finish(op_request *request, const GError *error);

void op_request_clear(op_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_request, op_request_clear)
