/* Reads forwards through a pipe, or through part of a file, in a buffer that stays small. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct op_input {
	int fd; /* stays the caller's */
	bool seekable;
	int failure;	      /* the errno of a read that failed, or 0 */
	uint64_t offset, end; /* of the next byte, and of the first that is not to be read */
	unsigned char *buffer;
	size_t used, filled, capacity;
} op_input;

/* A pipe is read from where it stands, which counts as @offset. */
op_input op_input_over(int fd, uint64_t offset, uint64_t end);
void op_input_clear(op_input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_input, op_input_clear)

bool op_input_fill(op_input *input, size_t size);

/* The next @size bytes, which last until the next call; NULL if fewer can be had. */
static inline const void *op_input_peek(op_input *input, size_t size)
{
	return input->filled - input->used >= size || op_input_fill(input, size) ?
		       input->buffer + input->used :
		       NULL;
}

/* False if there were fewer than @size. */
bool op_input_skip(op_input *input, uint64_t size);

/* Fails if a read did. */
bool op_input_check(const op_input *input, GError **error);

/* Copies all that is left into a file without a name, and returns that; -1 on failure. */
int op_input_spool(op_input *input, GError **error);
