/*
 * The body of a generated function: what its runtime told of it besides the name.  It is the size
 * of its code, the code, and then lines: the offset at which each starts, its number and its file,
 * which is empty for that of the line before.  The code, the lines or both can be missing.
 */
#pragma once

#include "libutil/cursor.h"
#include "libutil/encode.h"

struct op_jit_line {
	uint64_t offset;
	uint32_t number;
	const char *file;
};

static inline GString *op_jit_body_new(const void *code, size_t size)
{
	GString *body = g_string_new(NULL);

	op_put_varint(body, size);
	op_put_bytes(body, code, size);
	return body;
}

/* @last_file is that of the line before, or NULL. */
static inline void op_jit_body_add_line(GString *body, struct op_jit_line line,
					const char *last_file)
{
	op_put_varint(body, line.offset);
	op_put_varint(body, line.number);
	op_put_string(body, g_strcmp0(line.file, last_file) ? line.file : "");
}

/* Steps over the code, and returns it. */
static inline struct op_cursor op_jit_body_code(struct op_cursor *body)
{
	return op_cursor_slice(body, op_cursor_varint(body), 1);
}

/* Steps from @line, which starts out zero, to the next.  False if there is none. */
static inline bool op_jit_body_next_line(struct op_cursor *body, struct op_jit_line *line)
{
	const char *file;

	line->offset = op_cursor_varint(body);
	line->number = op_cursor_varint(body);
	file = op_cursor_string(body);
	line->file = *file ? file : line->file;
	return !body->overrun && line->file;
}
