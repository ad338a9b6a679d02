#pragma once

#include "libutil/cli.h"
#include "pe_profiling/live/sampler.h"

enum op_verbosity {
	OP_VERBOSE_DEBUG = 1 << 0,
	OP_VERBOSE_RECORD = 1 << 1,
	OP_VERBOSE_CONVERT = 1 << 2,
	OP_VERBOSE_MISC = 1 << 3,
	OP_VERBOSE_SFILE = 1 << 4,
	OP_VERBOSE_ARCS = 1 << 5,
};

typedef struct operf_options {
	enum op_target_kind target;
	GStrv command;
	int pid;
	GStrv events; /* NULL for the default */
	char *session_dir, *vmlinux;
	enum op_unwinding unwinding;
	int off_cpu, separate_thread, separate_cpu, append;
	int lazy_conversion, keep_recording, exit_status;
	unsigned verbosity;
} operf_options;

extern const struct op_program operf_program;

/* False if there is nothing more to do; then @error is set unless help was printed. */
bool operf_options_parse(operf_options *options, int argc, const char **argv, GError **error);

void operf_options_clear(operf_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(operf_options, operf_options_clear)
