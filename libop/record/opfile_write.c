#include <unistd.h>

#include "libop/record/opfile.h"
#include "libop/record/opfile_format.h"
#include "libutil/encode.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define BUFFER_SIZE (1 << 18)
#define LONGEST_TEXT 16000 /* three of them fit in a record */

struct op_opfile_writer {
	int fd;
	GString *buffer;
	uint64_t written;
};

static void put_text(GString *out, const char *text)
{
	op_put_bytes(out, text ? text : "", text ? strnlen(text, LONGEST_TEXT) : 0);
	g_string_append_c(out, '\0');
}

/* Appends @body as a record, and empties it. */
static void put_record(GString *out, uint32_t type, GString *body)
{
	struct perf_event_header header = { .type = type };

	op_put_padding(body, sizeof(uint64_t));
	header.size = sizeof(header) + body->len;
	op_put_bytes(out, &header, sizeof(header));
	op_put_bytes(out, body->str, body->len);
	g_string_truncate(body, 0);
}

static void put_format(GString *out, uint32_t event, const char *format)
{
	g_autoptr(GString) body = g_string_new(NULL);

	for (; format && *format; format += strnlen(format, LONGEST_TEXT)) {
		op_put_u32(body, event);
		put_text(body, format);
		put_record(out, OP_RECORD_EVENT_FORMAT, body);
	}
}

static void put_descriptions(GString *out, const op_layout *layout,
			     const struct op_recording_info *info)
{
	g_autoptr(GString) body = g_string_new(NULL);

	op_put_u64(body, info->started);
	op_put_u64(body, info->clock_origin);
	op_put_u64(body, (uint64_t)(info->mhz * 1e6 + 0.5));
	op_put_u32(body, info->cpu_type);
	op_put_u16(body, info->separate_thread);
	op_put_u16(body, info->separate_cpu);
	op_put_bytes(body, &info->kernel_build_id, 1 + info->kernel_build_id.size);
	put_text(body, info->command);
	put_text(body, info->host);
	put_text(body, info->kernel_release);
	put_record(out, OP_RECORD_INFO, body);
	for (uint32_t i = 0; i < layout->events->len; i++) {
		const struct op_stream_event *event = op_layout_event(layout, i);

		op_put_u32(body, i);
		op_put_u32(body, event->unit_mask);
		op_put_u32(body, event->cpu_type);
		op_put_u32(body, event->code);
		put_text(body, event->name);
		put_text(body, event->description);
		put_text(body, event->mask_description);
		put_record(out, OP_RECORD_EVENT_NAME, body);
		put_format(out, i, event->format);
	}
}

op_opfile_writer *op_opfile_writer_new(int fd, const op_layout *layout,
				       const struct op_recording_info *info)
{
	op_opfile_writer *writer = g_new0(op_opfile_writer, 1);
	struct op_file_header header = {
		.magic = OP_FILE_MAGIC,
		.size = sizeof(header),
		.attr_size = sizeof(struct perf_event_attr) + sizeof(struct op_file_section),
	};
	g_autoptr(GString) attrs = g_string_new(NULL);
	GString *out = g_string_sized_new(BUFFER_SIZE);

	op_put_bytes(out, &header, sizeof(header));
	for (uint32_t event = 0; event < layout->events->len; event++) {
		struct op_file_section ids = { .offset = out->len };

		for (uint32_t i = 0; i < layout->ids.len; i++)
			if (layout->ids.rows[i].event == event)
				op_put_u64(out, layout->ids.rows[i].id);
		ids.size = out->len - ids.offset;
		op_put_bytes(attrs, &op_layout_event(layout, event)->attr,
			     sizeof(struct perf_event_attr));
		op_put_bytes(attrs, &ids, sizeof(ids));
	}
	header.attrs = (struct op_file_section){ attrs->len, out->len };
	op_put_bytes(out, attrs->str, attrs->len);
	header.data.offset = out->len;
	memcpy(out->str, &header, sizeof(header));
	put_descriptions(out, layout, info);
	writer->fd = fd;
	writer->buffer = out;
	return writer;
}

bool op_opfile_flush(op_opfile_writer *writer, GError **error)
{
	if (!op_write_fully(writer->fd, writer->buffer->str, writer->buffer->len, "operf.data",
			    error))
		return false;
	writer->written += writer->buffer->len;
	g_string_truncate(writer->buffer, 0);
	return pwrite(writer->fd, &writer->written, sizeof(writer->written),
		      offsetof(struct op_file_header, data.size)) > 0 ||
	       op_fail_errno(error, "cannot write operf.data");
}

bool op_opfile_write(const struct op_record *record, void *writer, GError **error)
{
	GString *buffer = ((op_opfile_writer *)writer)->buffer;

	op_put_bytes(buffer, record->bytes, record->size);
	return buffer->len < BUFFER_SIZE || op_opfile_flush(writer, error);
}

void op_opfile_writer_free(op_opfile_writer *writer)
{
	g_string_free(writer->buffer, true);
	g_free(writer);
}
