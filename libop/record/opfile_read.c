#include <inttypes.h>
#include <unistd.h>

#include "libop/record/opfile.h"
#include "libop/record/opfile_format.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define BUFFER_SIZE (1 << 18) /* more than the largest record */
#define LARGEST_PREAMBLE (256 << 20)

void op_recording_info_clear(struct op_recording_info *info)
{
	g_clear_pointer(&info->command, g_free);
	g_clear_pointer(&info->host, g_free);
	g_clear_pointer(&info->kernel_release, g_free);
}

static ssize_t read_at(int fd, void *data, size_t size, uint64_t offset, GError **error)
{
	ssize_t got = lseek(fd, (off_t)offset, SEEK_SET) < 0 ? -1 : op_read_fully(fd, data, size);

	if (got < 0)
		op_set_errno_error(error, "cannot read the recording");
	return got;
}

static void read_events(op_layout *layout, const struct op_file_header *header,
			struct op_cursor *preamble)
{
	size_t attr_size = header->attr_size - sizeof(struct op_file_section);
	struct op_cursor attrs;

	op_cursor_seek(preamble, header->attrs.offset);
	attrs = op_cursor_slice(preamble, header->attrs.size / header->attr_size,
				header->attr_size);
	while (op_cursor_left(&attrs)) {
		struct op_cursor attr = op_cursor_slice(&attrs, attr_size, 1), ids;
		uint64_t ids_size = op_cursor_u64(&attrs);

		op_cursor_seek(preamble, op_cursor_u64(&attrs));
		ids = op_cursor_slice(preamble, ids_size / sizeof(uint64_t), sizeof(uint64_t));
		op_layout_read_event(layout, attr, ids);
	}
}

static void take_text(struct op_cursor *cur, char **text)
{
	g_free(*text);
	*text = g_strdup(op_cursor_string(cur));
}

static void take_name(struct op_cursor *body, struct op_stream_event *event)
{
	event->unit_mask = op_cursor_u32(body);
	event->cpu_type = op_cursor_u32(body);
	event->code = op_cursor_u32(body);
	take_text(body, &event->name);
	take_text(body, &event->description);
	take_text(body, &event->mask_description);
}

static void take_more_format(struct op_cursor *body, struct op_stream_event *event)
{
	g_autofree char *so_far = event->format;

	event->format = g_strconcat(so_far ? so_far : "", op_cursor_string(body), NULL);
}

/* Takes in one of our own records, and ends the replay, without an error, at any other. */
static bool take_description(const struct op_record *record, void *data, GError **error)
{
	op_opfile *file = data;
	struct op_cursor body = record->body, id;

	if (record->type == OP_RECORD_INFO) {
		file->info.started = (int64_t)op_cursor_u64(&body);
		file->info.clock_origin = (int64_t)op_cursor_u64(&body);
		file->info.mhz = (double)op_cursor_u64(&body) / 1e6;
		file->info.cpu_type = op_cursor_u32(&body);
		file->info.separate_thread = op_cursor_u16(&body);
		file->info.separate_cpu = op_cursor_u16(&body);
		id = op_cursor_slice(&body, op_cursor_u8(&body), 1);
		file->info.kernel_build_id = op_build_id_make(id.data, id.size);
		take_text(&body, &file->info.command);
		take_text(&body, &file->info.host);
		take_text(&body, &file->info.kernel_release);
	} else if (record->type == OP_RECORD_EVENT_NAME || record->type == OP_RECORD_EVENT_FORMAT) {
		uint32_t index = op_cursor_u32(&body);
		struct op_stream_event *event;

		if (index >= file->layout->events->len)
			return op_fail(error, OP_ERROR_CORRUPT,
				       "an event that is not there is named");
		event = op_layout_event(file->layout, index);
		if (record->type == OP_RECORD_EVENT_NAME)
			take_name(&body, event);
		else
			take_more_format(&body, event);
	} else {
		return false;
	}
	file->first_record += record->size;
	return !body.overrun || op_fail(error, OP_ERROR_CORRUPT, "a description is cut short");
}

op_opfile *op_opfile_open(int fd, GError **error)
{
	g_autoptr(op_opfile) file = g_new0(op_opfile, 1);
	g_autoptr(GError) cause = NULL;
	struct op_file_header header = { 0 };
	g_autofree void *bytes = NULL;
	struct op_cursor preamble;
	ssize_t got;

	file->fd = fd;
	file->layout = op_layout_new();
	if (read_at(fd, &header, sizeof(header), 0, error) < 0)
		return NULL;
	if (memcmp(header.magic, OP_FILE_MAGIC, sizeof(header.magic)) != 0 ||
	    header.size != sizeof(header) || header.data.offset > LARGEST_PREAMBLE ||
	    header.attr_size < PERF_ATTR_SIZE_VER0 + sizeof(struct op_file_section)) {
		op_set_error(error, OP_ERROR_CORRUPT, "offset 0: not the header of an operf.data");
		return NULL;
	}
	bytes = g_malloc(header.data.offset);
	got = read_at(fd, bytes, header.data.offset, 0, error);
	if (got < 0)
		return NULL;
	preamble = op_cursor_over(bytes, got, false);
	read_events(file->layout, &header, &preamble);
	if (preamble.overrun || !file->layout->events->len) {
		op_set_error(error, OP_ERROR_CORRUPT, "offset %" PRIu64 ": the events are damaged",
			     header.attrs.offset);
		return NULL;
	}
	file->first_record = header.data.offset;
	if (!op_opfile_replay(file, take_description, file, &cause) && cause) {
		g_propagate_error(error, g_steal_pointer(&cause));
		return NULL;
	}
	return g_steal_pointer(&file);
}

/* Gives @sink the whole records in @block, and leaves the cursor at the first that is not. */
static bool replay_block(const op_layout *layout, struct op_cursor *block, op_record_sink *sink,
			 void *data, GError **error)
{
	struct perf_event_header header;
	struct op_record record;

	while (op_cursor_left(block) >= sizeof(header)) {
		memcpy(&header, block->data + block->pos, sizeof(header));
		if (header.size > op_cursor_left(block))
			break;
		if (!op_record_decode(layout, block->data + block->pos, header.size, &record,
				      error) ||
		    !sink(&record, data, error))
			return false;
		block->pos += header.size;
	}
	return true;
}

bool op_opfile_replay(op_opfile *file, op_record_sink *sink, void *data, GError **error)
{
	g_autofree void *buffer = g_malloc(BUFFER_SIZE);

	for (uint64_t offset = file->first_record;;) {
		ssize_t got = read_at(file->fd, buffer, BUFFER_SIZE, offset, error);
		struct op_cursor block = op_cursor_over(buffer, MAX(got, 0), false);

		if (got < 0)
			return false;
		if (!replay_block(file->layout, &block, sink, data, error)) {
			if (error && op_error_is(*error, OP_ERROR_CORRUPT))
				g_prefix_error(error, "offset %" PRIu64 ": ", offset + block.pos);
			return false;
		}
		if (got < BUFFER_SIZE) {
			file->truncated = op_cursor_left(&block);
			return true;
		}
		offset += block.pos;
	}
}

void op_opfile_free(op_opfile *file)
{
	op_layout_free(file->layout);
	op_recording_info_clear(&file->info);
	g_free(file);
}
