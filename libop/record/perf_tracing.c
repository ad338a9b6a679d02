/* The tracing data of a perf.data: copies of the format files of tracefs. */
#include "libop/record/perf_private.h"

#define MAGIC "\x17\x08\x44tracing"

static void take_format(const op_layout *layout, const char *system, struct op_cursor file)
{
	g_autofree char *text = g_strndup(file.size ? (const char *)file.data : "", file.size);
	const char *id = strstr(text, "\nID:");

	if (!id || !g_str_has_prefix(text, "name: "))
		return;
	for (uint32_t i = 0; i < layout->events->len; i++) {
		struct op_stream_event *event = op_layout_event(layout, i);
		const char *name = text + strlen("name: ");

		if (event->attr.type != PERF_TYPE_TRACEPOINT || event->format ||
		    event->attr.config != g_ascii_strtoull(id + strlen("\nID:"), NULL, 10))
			continue;
		event->format = g_strdup(text);
		if (!event->name)
			event->name =
				g_strdup_printf("%s:%.*s", system, (int)strcspn(name, "\n"), name);
	}
}

static struct op_cursor read_file(struct op_cursor *cur)
{
	return op_cursor_slice(cur, op_cursor_u64(cur), 1);
}

static void read_system(const op_layout *layout, const char *system, struct op_cursor *cur)
{
	for (uint32_t left = op_cursor_u32(cur); left && !cur->overrun; left--)
		take_format(layout, system, read_file(cur));
}

bool op_perf_take_tracing_data(op_recording *recording, struct op_cursor data)
{
	const void *magic = op_cursor_take(&data, strlen(MAGIC));

	if (!magic || memcmp(magic, MAGIC, strlen(MAGIC)) != 0)
		return false;
	op_cursor_string(&data); /* the version */
	op_cursor_u8(&data);	 /* the byte order, which is that of the file */
	recording->kernel.long_size = op_cursor_u8(&data);
	op_cursor_u32(&data); /* the page size */
	for (int header = 0; header < 2; header++) {
		op_cursor_string(&data);
		read_file(&data);
	}
	read_system(recording->layout, "ftrace", &data);
	for (uint32_t left = op_cursor_u32(&data); left && !data.overrun; left--)
		read_system(recording->layout, op_cursor_string(&data), &data);
	return !data.overrun;
}
