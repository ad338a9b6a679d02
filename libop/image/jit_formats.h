/* The three formats behind jit_log.h. */
#pragma once

#include "libop/image/jit_log.h"
#include "libutil/cursor.h"

struct op_jit_parser {
	int64_t clock_origin;
	uint32_t edition;
	uint64_t offset; /* in the file, of the entry at hand */
	bool has_times, has_nanoseconds, is_v8;
	size_t address_size;
	struct op_jit_event lines; /* a jitdump's, which come before their function */
	GString *name;
};

enum op_jit_verdict {
	OP_JIT_PARSED,
	OP_JIT_INCOMPLETE,
	OP_JIT_DAMAGED,
};

struct op_jit_syntax {
	/* Steps over the entry at the start of @cur. */
	enum op_jit_verdict (*parse)(struct op_jit_parser *parser, struct op_cursor *cur,
				     struct op_jit_event *event);
	/* Adds the lines that @load points to. */
	void (*add_lines)(const struct op_jit_parser *parser, struct op_cursor lines,
			  const struct op_jit_event *load, GString *body);
};

extern const struct op_jit_syntax op_jit_syntaxes[OP_JIT_FORMATS];
