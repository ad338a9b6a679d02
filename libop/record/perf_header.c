/* The header of a perf.data, and the sections that it points to. */
#include <inttypes.h>

#include "libop/record/perf_private.h"
#include "libutil/error.h"

#define MAGIC UINT64_C(0x32454c4946524550) /* "PERFILE2" where the low byte comes first */
#define WORD sizeof(uint64_t)
#define STREAM_HEADER_SIZE (2 * WORD)
#define SECTION_SIZE (2 * WORD)
#define FILE_HEADER_SIZE (13 * WORD)

struct section {
	uint64_t offset, size;
};

static struct op_cursor peek_header(op_input *input, size_t size)
{
	const void *bytes = op_input_peek(input, size);
	struct op_cursor header = op_cursor_over(bytes, bytes ? size : 0, false);

	header.swap = op_cursor_u64(&header) != MAGIC;
	return header;
}

bool op_perf_has_magic(op_input *input)
{
	struct op_cursor header = peek_header(input, WORD);

	op_cursor_seek(&header, 0);
	return op_cursor_u64(&header) == MAGIC;
}

bool op_perf_is_stream(op_input *input)
{
	struct op_cursor header = peek_header(input, STREAM_HEADER_SIZE);

	return op_cursor_u64(&header) == STREAM_HEADER_SIZE;
}

static struct section read_section(struct op_cursor *cur)
{
	uint64_t offset = op_cursor_u64(cur);

	return (struct section){ offset, op_cursor_u64(cur) };
}

/* Loads @section into @holder, which the caller clears.  Overrun if it is not all in the file. */
static struct op_cursor load(const op_recording *recording, struct section section,
			     op_input *holder)
{
	bool inside = section.size <= OP_PERF_LARGEST_PART && section.offset <= recording->size &&
		      section.size <= recording->size - section.offset;
	struct op_cursor cur = op_cursor_over("", 0, recording->layout->swap);

	*holder = op_input_over(recording->fd, section.offset, section.offset + section.size);
	if (inside && section.size && op_input_peek(holder, section.size))
		return op_cursor_over(holder->buffer, section.size, cur.swap);
	cur.overrun = section.size;
	return cur;
}

static bool damaged(uint64_t offset, const char *what, GError **error)
{
	return op_fail(error, OP_ERROR_CORRUPT, "offset %" PRIu64 ": %s is damaged or cut short",
		       offset, what);
}

static bool read_events(op_recording *recording, struct section section, uint64_t entry_size,
			GError **error)
{
	g_auto(op_input) holder;
	struct op_cursor entries = load(recording, section, &holder);

	if (!entries.size || entry_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE ||
	    section.size % entry_size)
		return damaged(section.offset, "the list of events", error);
	while (op_cursor_left(&entries)) {
		struct op_cursor attr = op_cursor_slice(&entries, entry_size - SECTION_SIZE, 1);
		g_auto(op_input) id_holder;
		struct op_cursor ids = load(recording, read_section(&entries), &id_holder);

		if (ids.overrun)
			return damaged(section.offset + entries.pos - entry_size, "an event",
				       error);
		op_layout_read_event(recording->layout, attr, ids);
	}
	return true;
}

/* The bits are kept in longs, so a big-endian 32-bit recorder has the halves the other way. */
static uint64_t read_feature_bits(struct op_cursor *header)
{
	uint64_t bits = op_cursor_u64(header), turned = bits << 32 | bits >> 32;

	return !(bits >> OP_FEATURE_HOSTNAME & 1) && turned >> OP_FEATURE_HOSTNAME & 1 &&
			       (G_BYTE_ORDER == G_BIG_ENDIAN) != header->swap ?
		       turned :
		       bits;
}

static bool read_features(op_recording *recording, uint64_t bits, uint64_t offset, GError **error)
{
	struct section place = { offset, __builtin_popcountll(bits) * SECTION_SIZE };
	g_auto(op_input) index_holder;
	struct op_cursor index = load(recording, place, &index_holder);

	recording->truncated |= index.overrun;
	for (; bits && !index.overrun; bits &= bits - 1) {
		struct section section = read_section(&index);
		g_auto(op_input) holder;
		struct op_cursor body = load(recording, section, &holder);

		if (body.overrun)
			recording->truncated = true;
		else if (body.size && !op_perf_take_feature(recording, __builtin_ctzll(bits), body))
			return damaged(section.offset, "a description of the recording", error);
	}
	return true;
}

bool op_perf_read_header(op_recording *recording, op_input *input, struct op_perf_extent *records,
			 GError **error)
{
	bool is_stream = op_perf_is_stream(input);
	struct op_cursor header =
		peek_header(input, is_stream ? STREAM_HEADER_SIZE : FILE_HEADER_SIZE);
	uint64_t size = op_cursor_u64(&header), entry_size = op_cursor_u64(&header);
	struct section events = read_section(&header), data = read_section(&header);

	recording->layout->swap = header.swap;
	*records = (struct op_perf_extent){ STREAM_HEADER_SIZE, UINT64_MAX };
	if (is_stream)
		return op_input_skip(input, STREAM_HEADER_SIZE);
	if (size < FILE_HEADER_SIZE || size > data.offset || data.offset + data.size < data.offset)
		return damaged(0, "the header", error);
	if (!read_events(recording, events, entry_size, error))
		return false;
	/* perf fills in the size, and writes the features, only as it ends. */
	*records = (struct op_perf_extent){ data.offset,
					    data.size ? data.offset + data.size : UINT64_MAX };
	recording->truncated = records->end > recording->size;
	read_section(&header); /* event types, long unused */
	return recording->truncated ||
	       read_features(recording, read_feature_bits(&header), records->end, error);
}
