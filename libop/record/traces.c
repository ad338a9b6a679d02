#include "libop/record/traces.h"

#include <unistd.h>

#include "libop/record/input.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/sort.h"

/* perf pads each piece with fewer zeros than this. */
#define ALIGNMENT 8
#define SHORTEST_REPEAT 32

struct joiner {
	op_traces *traces;
	bool are_snapshots;
	int fd;
	uint64_t size;
	op_input last; /* holds the piece that was joined last */
};

static void clear_trace(void *trace)
{
	g_array_unref(((struct op_trace *)trace)->stretches);
}

static int by_buffer(const void *a, const void *b)
{
	return OP_COMPARE(((const struct op_trace_piece *)a)->buffer,
			  ((const struct op_trace_piece *)b)->buffer);
}

/* How many bytes at the end of @last are the start of @next, padding included; 0 if none. */
static size_t repeated(const op_input *last, const op_input *next)
{
	const unsigned char *end = last->buffer + last->filled, *at = last->buffer;

	while (at && next->filled >= SHORTEST_REPEAT &&
	       (at = memmem(at, end - at, next->buffer, SHORTEST_REPEAT))) {
		size_t size = end - at;

		if (size < next->filled + ALIGNMENT &&
		    !memcmp(at, next->buffer, size - (ALIGNMENT - 1)))
			return size;
		at++;
	}
	return 0;
}

/* Whether @piece goes on from @stretch, and then how much of the end of that it replaces. */
static bool continues(const struct joiner *joiner, const struct op_trace_stretch *stretch,
		      const struct op_trace_piece *piece, const op_input *bytes, uint64_t *overlap)
{
	if (joiner->are_snapshots)
		return (*overlap = repeated(&joiner->last, bytes));
	*overlap = stretch->trace_offset + stretch->size - piece->trace_offset;
	return *overlap < ALIGNMENT && *overlap <= stretch->size;
}

static bool join(struct joiner *joiner, GArray *stretches, const struct op_trace_piece *piece,
		 const op_input *bytes, GError **error)
{
	struct op_trace_stretch *last =
		stretches->len ?
			&g_array_index(stretches, struct op_trace_stretch, stretches->len - 1) :
			NULL;
	struct op_trace_stretch fresh = { joiner->size, piece->size, piece->trace_offset };
	uint64_t overlap = 0;

	if (last && continues(joiner, last, piece, bytes, &overlap)) {
		last->size += piece->size - overlap;
		joiner->size -= overlap;
		lseek(joiner->fd, (off_t)joiner->size, SEEK_SET);
	} else {
		g_array_append_val(stretches, fresh);
	}
	joiner->size += piece->size;
	return op_write_fully(joiner->fd, bytes->buffer, piece->size, "the trace in $TMPDIR",
			      error);
}

static bool add_piece(struct joiner *joiner, int source, const struct op_trace_piece *piece,
		      bool is_first, GError **error)
{
	op_input bytes =
		op_input_over(source, piece->file_offset, piece->file_offset + piece->size);
	GArray *all = joiner->traces->all;
	bool ok;

	if (is_first) {
		struct op_trace trace = { piece->cpu, piece->tid,
					  g_array_new(false, false,
						      sizeof(struct op_trace_stretch)) };

		g_array_append_val(all, trace);
	}
	if (!piece->size || !op_input_peek(&bytes, piece->size)) {
		ok = op_input_check(&bytes, error);
		op_input_clear(&bytes);
		return ok;
	}
	ok = join(joiner, g_array_index(all, struct op_trace, all->len - 1).stretches, piece,
		  &bytes, error);
	op_input_clear(&joiner->last);
	joiner->last = bytes;
	return ok;
}

op_traces *op_traces_load(const op_recording *recording, bool are_snapshots, GError **error)
{
	g_autoptr(op_traces) traces = g_new0(op_traces, 1);
	g_autoptr(GArray) pieces = op_recording_traces(recording);
	op_autofd fd = op_open_scratch_file(error);
	struct joiner joiner = { .traces = traces, .are_snapshots = are_snapshots, .fd = fd };
	bool ok = fd >= 0;

	traces->all = g_array_new(false, false, sizeof(struct op_trace));
	g_array_set_clear_func(traces->all, clear_trace);
	g_array_sort(pieces, by_buffer); /* which is stable */
	for (unsigned i = 0; ok && i < pieces->len; i++) {
		const struct op_trace_piece *piece =
			&g_array_index(pieces, struct op_trace_piece, i);

		ok = add_piece(&joiner, recording->fd, piece, !i || by_buffer(piece - 1, piece),
			       error);
	}
	op_input_clear(&joiner.last);
	if (ok)
		traces->bytes = g_mapped_file_new_from_fd(fd, false, error);
	return traces->bytes ? g_steal_pointer(&traces) : NULL;
}

void op_traces_free(op_traces *traces)
{
	g_array_unref(traces->all);
	g_clear_pointer(&traces->bytes, g_mapped_file_unref);
	g_free(traces);
}
