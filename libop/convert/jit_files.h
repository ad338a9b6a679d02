/* Finds the files in which one process names its generated code, and decides which to trust. */
#pragma once

#include "libop/convert/code.h"
#include "libop/convert/process_view.h"
#include "libop/image/jit_log.h"

struct op_jit_files {
	op_jit_log *logs[OP_JIT_FORMATS]; /* NULL until they are found */
	const struct op_code_sources *sources;
	uint32_t pid;
	struct op_process_view view;
	int64_t last_write; /* a file that changed after this is another process's */
	int tmp;	    /* held, because a runtime may write there as its container ends */
};

/* @birth is the record time at which the process began, or 0.  @sources must outlive @files. */
void op_jit_files_init(struct op_jit_files *files, const struct op_code_sources *sources,
		       uint32_t pid, uint64_t birth);
void op_jit_files_clear(struct op_jit_files *files);

/* A runtime announces its jitdump by mapping it. */
bool op_is_jitdump_path(const char *path);
void op_jit_files_add_jitdump(struct op_jit_files *files, const char *path);

/* Looks for the files that are missing, and for what is new in the others. */
void op_jit_files_refresh(struct op_jit_files *files, bool is_last);
