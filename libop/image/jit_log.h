/* Follows a file in which a runtime tells of the code that it generates.  See doc/jit.md. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* No function is larger; an entry that says so is damaged. */
#define OP_JIT_LARGEST (64u << 20)

enum op_jit_format {
	OP_JIT_JITDUMP,
	OP_JIT_AGENT_DUMP,
	OP_JIT_PERF_MAP,
	OP_JIT_FORMATS,
};

/* Bytes that stay in the file until they are needed: most functions are never hit. */
struct op_jit_extent {
	uint64_t offset;
	uint32_t size, edition;
};

struct op_jit_event {
	enum {
		OP_JIT_NOTHING,
		OP_JIT_LOAD,
		OP_JIT_MOVE,
		OP_JIT_UNLOAD,
		OP_JIT_LINES, /* of the function that holds the address */
	} kind;
	uint64_t time; /* the earliest that it can have been, on CLOCK_MONOTONIC; 0 if unknown */
	uint64_t address, size, old_address;
	const char *name;
	struct op_jit_extent code, lines;
};

typedef struct op_jit_log op_jit_log;

/* Takes over @fd.  Without a @clock_origin, the epoch's time of time 0, events have no times. */
op_jit_log *op_jit_log_new(int fd, enum op_jit_format format, int64_t clock_origin);
void op_jit_log_free(op_jit_log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_jit_log, op_jit_log_free)

/*
 * The next event if it is no later than @time, else NULL.  It is borrowed until the next call.  The
 * log ends at an entry that is incomplete or damaged.
 */
const struct op_jit_event *op_jit_log_next(op_jit_log *log, uint64_t time);

/* Takes notice of what was added; a file that was written anew is read from its start. */
void op_jit_log_refresh(op_jit_log *log, bool is_complete);

/* The body (see jit_body.h) of the function that @load tells of; NULL if it has none. */
GString *op_jit_log_body(const op_jit_log *log, const struct op_jit_event *load);
