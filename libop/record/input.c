#include "libop/record/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"

#define BLOCK_SIZE (1 << 16)

op_input op_input_over(int fd, uint64_t offset, uint64_t end)
{
	struct stat status;
	bool seekable = !fstat(fd, &status) && S_ISREG(status.st_mode);

	if (seekable)
		end = MIN(end, (uint64_t)status.st_size);
	return (op_input){
		.fd = fd, .seekable = seekable, .offset = offset, .end = MAX(end, offset)
	};
}

void op_input_clear(op_input *input)
{
	g_clear_pointer(&input->buffer, g_free);
}

/* The buffer grows with what arrives, never with what a damaged size promises. */
static bool read_more(op_input *input)
{
	uint64_t at = input->offset + input->filled;
	size_t room;
	ssize_t got;

	if (at == input->end)
		return false;
	if (input->filled == input->capacity) {
		input->capacity = MAX(2 * input->capacity, BLOCK_SIZE);
		input->buffer = g_realloc(input->buffer, input->capacity);
	}
	room = MIN(input->capacity - input->filled, input->end - at);
	do
		got = input->seekable ?
			      pread(input->fd, input->buffer + input->filled, room, (off_t)at) :
			      read(input->fd, input->buffer + input->filled, room);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		input->failure = errno;
	input->filled += MAX(got, 0);
	return got > 0;
}

bool op_input_fill(op_input *input, size_t size)
{
	input->filled -= input->used;
	if (input->used)
		memmove(input->buffer, input->buffer + input->used, input->filled);
	input->used = 0;
	while (input->filled < size)
		if (!read_more(input))
			return false;
	return true;
}

bool op_input_skip(op_input *input, uint64_t size)
{
	for (;;) {
		size_t step = MIN(size, input->filled - input->used);

		input->used += step;
		input->offset += step;
		size -= step;
		if (!size)
			return true;
		if (input->seekable && size <= input->end - input->offset) {
			input->offset += size;
			return true;
		}
		if (!op_input_fill(input, 1))
			return false;
	}
}

bool op_input_check(const op_input *input, GError **error)
{
	errno = input->failure;
	return !input->failure || op_fail_errno(error, "cannot read");
}

int op_input_spool(op_input *input, GError **error)
{
	op_autofd fd = op_open_scratch_file(error);

	while (fd >= 0 && op_input_peek(input, 1)) {
		size_t size = input->filled - input->used;

		if (!op_write_fully(fd, input->buffer + input->used, size, "a copy in $TMPDIR",
				    error))
			return -1;
		op_input_skip(input, size);
	}
	return fd >= 0 && op_input_check(input, error) ? op_steal_fd(&fd) : -1;
}
