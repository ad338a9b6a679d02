#pragma once

#include "libutil/cli.h"
#include "pe_profiling/ocount/counters.h"

typedef struct ocount_options {
	enum op_count_scope scope;
	bool system_wide;
	GStrv command;
	GArray *ids;   /* of int, ascending: the processes, threads or CPUs; empty for a command */
	char *subject; /* what the results call them */
	GStrv events;  /* NULL for the default */
	char *output_file;
	int64_t interval;	 /* in nanoseconds; 0 for a single total */
	uint64_t most_intervals; /* 0 for no limit */
	int separate_cpu, separate_thread, brief, exit_status, verbose;
} ocount_options;

extern const struct op_program ocount_program;

/* False if there is nothing more to do; then @error is set unless help was printed. */
bool ocount_options_parse(ocount_options *options, int argc, const char **argv, GError **error);

void ocount_options_clear(ocount_options *options);
