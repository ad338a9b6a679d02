/* The records of a perf.data: split, decompressed and put in order. */
#include <fcntl.h>
#include <inttypes.h>
#include <zstd.h>

#include "libop/record/order.h"
#include "libop/record/perf_private.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define HEADER_SIZE sizeof(struct perf_event_header)
#define UNPACKED_ROOM (1 << 18) /* more than the largest record */
#define ORDER_MEMORY (32 << 20)

struct op_perf_reader {
	op_recording *recording;
	struct op_perf_extent extent;
	op_input input;
	char *directory;
	ZSTD_DStream *zstd;
	ZSTD_outBuffer unpacked;
	op_order *order;
	op_perf_translator translator;
	/* perf empties every ring in a round, so none holds anything older than the last round. */
	uint64_t latest, latest_of_last_round;
	bool began; /* all that describes the recording has been read */
	bool ended;
};

static bool is_damaged(uint32_t type, GError **error)
{
	const char *name = op_record_type_name(type);

	return op_fail(error, OP_ERROR_CORRUPT, "a record of type %s is damaged",
		       name ? name : "unknown");
}

/* Until the replay starts there is no sink, and records wait. */
static bool release(struct op_perf_reader *reader, uint64_t limit, GError **error)
{
	return !reader->translator.sink || op_order_release(reader->order, limit, op_perf_translate,
							    &reader->translator, error);
}

static bool take_kernel_record(struct op_perf_reader *reader, struct op_perf_frame frame,
			       GError **error)
{
	op_recording *recording = reader->recording;
	struct op_record record;

	if (!recording->layout->events->len)
		return op_fail(error, OP_ERROR_CORRUPT, "a record comes before any event");
	if (!op_record_decode(recording->layout, frame.body.data, frame.size, &record, error))
		return false;
	op_perf_find_kernel(recording, &record);
	reader->began |= record.time || record.type == PERF_RECORD_SAMPLE;
	if (reader->translator.sink && !recording->timed)
		return op_perf_translate(&record, &reader->translator, error);
	if (record.time == UINT64_MAX)
		record.time = 0;
	reader->latest = MAX(reader->latest, record.time);
	return op_order_add(reader->order, &record, record.time, error);
}

static bool end_round(struct op_perf_reader *reader, GError **error)
{
	uint64_t limit = reader->latest_of_last_round;

	reader->latest_of_last_round = reader->latest;
	return reader->directory || release(reader, limit, error);
}

static bool take_record(struct op_perf_reader *reader, struct op_perf_frame frame, GError **error)
{
	if (frame.size < HEADER_SIZE)
		return op_fail(error, OP_ERROR_CORRUPT, "a record has the impossible size %u",
			       frame.size);
	op_recording_count(reader->recording, frame.type);
	if (!op_record_type_name(frame.type))
		return true;
	if (frame.type < OP_PERF_ATTR)
		return take_kernel_record(reader, frame, error);
	if (frame.type == OP_PERF_FINISHED_ROUND)
		return end_round(reader, error);
	return op_perf_take_description(reader->recording, frame) || is_damaged(frame.type, error);
}

/* Takes the whole records; the rest of the last is in the next compressed one. */
static bool take_unpacked(struct op_perf_reader *reader, GError **error)
{
	ZSTD_outBuffer *unpacked = &reader->unpacked;
	const char *next = unpacked->dst;

	while (unpacked->pos >= HEADER_SIZE) {
		struct op_perf_frame frame =
			op_perf_frame_at(next, reader->recording->layout->swap);

		if (frame.size > unpacked->pos)
			break;
		if (!take_record(reader, frame, error))
			return false;
		next += frame.size;
		unpacked->pos -= frame.size;
	}
	memmove(unpacked->dst, next, unpacked->pos);
	return true;
}

static bool unpack(struct op_perf_reader *reader, struct op_perf_frame frame, GError **error)
{
	uint64_t size = frame.type == OP_PERF_COMPRESSED2 ? op_cursor_u64(&frame.body) :
							    op_cursor_left(&frame.body);
	ZSTD_inBuffer packed = { op_cursor_take(&frame.body, size), size, 0 };

	if (frame.body.overrun)
		return is_damaged(frame.type, error);
	if (!reader->zstd) {
		reader->zstd = ZSTD_createDStream();
		reader->unpacked = (ZSTD_outBuffer){ g_malloc(UNPACKED_ROOM), UNPACKED_ROOM, 0 };
	}
	for (bool full = true; full || packed.pos < packed.size;) {
		size_t result = ZSTD_decompressStream(reader->zstd, &reader->unpacked, &packed);

		if (ZSTD_isError(result))
			return op_fail(error, OP_ERROR_CORRUPT, "cannot decompress a record: %s",
				       ZSTD_getErrorName(result));
		full = reader->unpacked.pos == reader->unpacked.size;
		if (!take_unpacked(reader, error))
			return false;
	}
	return true;
}

/* Two types are followed by bytes that their header does not count. */
static uint64_t payload_size(struct op_perf_frame frame)
{
	if (frame.type == OP_PERF_TRACING_DATA)
		return op_cursor_u32(&frame.body);
	return frame.type == OP_PERF_AUXTRACE ? op_cursor_u64(&frame.body) : 0;
}

/* False if no whole record is left. */
static bool peek_frame(op_input *input, bool swap, struct op_perf_frame *frame)
{
	const void *bytes = op_input_peek(input, HEADER_SIZE);

	if (!bytes)
		return false;
	*frame = op_perf_frame_at(bytes, swap);
	frame->body.data = op_input_peek(input, frame->body.size);
	return frame->body.data;
}

/* A file may end anywhere, but where it says that its records end, one must. */
static bool end_early(struct op_perf_reader *reader, GError **error)
{
	reader->ended = reader->recording->truncated = true;
	return op_input_check(&reader->input, error) &&
	       (reader->input.end != reader->extent.end || !reader->input.seekable ||
		op_fail(error, OP_ERROR_CORRUPT, "a record runs past the end of the data"));
}

static bool take_payload(struct op_perf_reader *reader, uint32_t type, uint64_t size,
			 GError **error)
{
	const void *bytes = NULL;

	if (type == OP_PERF_TRACING_DATA) {
		if (size > OP_PERF_LARGEST_PART)
			return is_damaged(type, error);
		bytes = op_input_peek(&reader->input, size);
	}
	if (bytes && !op_perf_take_tracing_data(
			     reader->recording,
			     op_cursor_over(bytes, size, reader->recording->layout->swap)))
		return is_damaged(type, error);
	return op_input_skip(&reader->input, size) || end_early(reader, error);
}

static bool take_next(struct op_perf_reader *reader, GError **error)
{
	op_input *input = &reader->input;
	struct op_perf_frame frame;
	uint64_t payload;

	if (!peek_frame(input, reader->recording->layout->swap, &frame)) {
		reader->ended = true;
		reader->recording->truncated |= reader->unpacked.pos > 0;
		return input->filled ? end_early(reader, error) : op_input_check(input, error);
	}
	if (!take_record(reader, frame, error) ||
	    ((frame.type == OP_PERF_COMPRESSED || frame.type == OP_PERF_COMPRESSED2) &&
	     !unpack(reader, frame, error)))
		return false;
	payload = payload_size(frame);
	op_input_skip(input, frame.size);
	reader->recording->position += frame.size + payload;
	return !payload || take_payload(reader, frame.type, payload, error);
}

static bool read_records(struct op_perf_reader *reader, bool only_descriptions, GError **error)
{
	while (!reader->ended && !(only_descriptions && reader->began)) {
		uint64_t offset = reader->input.offset;

		if (take_next(reader, error))
			continue;
		if (error && op_error_is(*error, OP_ERROR_CORRUPT))
			g_prefix_error(error, "offset %" PRIu64 ": ", offset);
		return false;
	}
	return true;
}

static void read_from(struct op_perf_reader *reader, int fd, struct op_perf_extent extent)
{
	op_input_clear(&reader->input);
	reader->input = op_input_over(fd, extent.start, extent.end);
	reader->extent = extent;
	reader->ended = false;
	reader->unpacked.pos = 0;
	if (reader->zstd)
		ZSTD_DCtx_reset(reader->zstd, ZSTD_reset_session_only);
}

bool op_perf_reader_open(op_recording *recording, op_input *input, const char *directory,
			 GError **error)
{
	struct op_perf_reader *reader = recording->perf = g_new0(struct op_perf_reader, 1);

	recording->kind = OP_RECORDING_PERF;
	reader->recording = recording;
	reader->directory = g_strdup(directory);
	reader->order = op_order_new(recording->layout, ORDER_MEMORY);
	op_perf_translator_init(&reader->translator, recording);
	reader->input = *input;
	input->buffer = NULL;
	if (!op_perf_read_header(recording, &reader->input, &reader->extent, error))
		return false;
	if (reader->input.seekable)
		read_from(reader, recording->fd, reader->extent);
	return read_records(reader, true, error) &&
	       (recording->layout->events->len ||
		op_fail(error, OP_ERROR_CORRUPT, "offset %" PRIu64 ": it ends before any event",
			reader->input.offset));
}

/* `perf record --threads` writes a file for each of its threads. */
static bool read_parts(struct op_perf_reader *reader, GError **error)
{
	for (unsigned part = 0;; part++) {
		g_autofree char *path = g_strdup_printf("%s/data.%u", reader->directory, part);
		op_autofd fd = -1;

		if (!g_file_test(path, G_FILE_TEST_EXISTS))
			return true;
		fd = op_open_regular(AT_FDCWD, path, error);
		if (fd < 0)
			return false;
		read_from(reader, fd, (struct op_perf_extent){ 0, UINT64_MAX });
		reader->recording->size += reader->input.end;
		if (!read_records(reader, false, error)) {
			g_prefix_error(error, "data.%u: ", part);
			return false;
		}
	}
}

bool op_perf_reader_replay(struct op_perf_reader *reader, op_record_sink *sink, void *data,
			   GError **error)
{
	reader->translator.sink = sink;
	reader->translator.data = data;
	return release(reader, reader->recording->timed ? 0 : UINT64_MAX, error) &&
	       read_records(reader, false, error) &&
	       (!reader->directory || read_parts(reader, error)) &&
	       release(reader, UINT64_MAX, error) &&
	       op_perf_translator_finish(&reader->translator, error);
}

void op_perf_reader_free(struct op_perf_reader *reader)
{
	op_input_clear(&reader->input);
	g_free(reader->directory);
	ZSTD_freeDStream(reader->zstd);
	g_free(reader->unpacked.dst);
	op_order_free(reader->order);
	op_perf_translator_clear(&reader->translator);
	g_free(reader);
}

static struct op_trace_piece read_piece(struct op_cursor body, const op_input *input)
{
	struct op_trace_piece piece = { .file_offset = input->offset };

	piece.size = op_cursor_u64(&body);
	piece.size = MIN(piece.size, input->end - input->offset);
	piece.trace_offset = op_cursor_u64(&body);
	op_cursor_u64(&body); /* when it was copied */
	piece.buffer = op_cursor_u32(&body);
	piece.tid = op_cursor_u32(&body);
	piece.cpu = op_cursor_u32(&body);
	return piece;
}

GArray *op_recording_traces(const op_recording *recording)
{
	GArray *pieces = g_array_new(false, false, sizeof(struct op_trace_piece));
	struct op_perf_extent extent =
		recording->perf ? recording->perf->extent : (struct op_perf_extent){ 0 };
	g_auto(op_input) input = op_input_over(recording->fd, extent.start, extent.end);
	struct op_perf_frame frame;

	while (peek_frame(&input, recording->layout->swap, &frame) && frame.size >= HEADER_SIZE) {
		op_input_skip(&input, frame.size);
		if (frame.type == OP_PERF_AUXTRACE) {
			struct op_trace_piece piece = read_piece(frame.body, &input);

			g_array_append_val(pieces, piece);
		}
		op_input_skip(&input, payload_size(frame));
	}
	return pieces;
}
