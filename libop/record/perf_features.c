/* What a perf.data says of its host and events, in feature sections or in records. */
#include "libop/record/perf_private.h"

#define MISC_BUILD_ID_SIZE (1 << 15)
#define UPDATE_NAME 2

/* Keeps what is left of @cur, up to its first NUL, in place of @text. */
static void keep_text(struct op_cursor cur, char **text)
{
	g_free(*text);
	*text = g_strndup(op_cursor_left(&cur) ? (const char *)cur.data + cur.pos : "",
			  op_cursor_left(&cur));
}

static struct op_cursor read_string(struct op_cursor *cur)
{
	return op_cursor_slice(cur, op_cursor_u32(cur), 1);
}

static void take_build_id(op_recording *recording, uint16_t misc, struct op_cursor *cur)
{
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct op_build_id id;
	const void *bytes;
	uint8_t size;
	char *path = NULL;

	op_cursor_u32(cur); /* the machine */
	bytes = op_cursor_take(cur, OP_BUILD_ID_ROOM);
	size = op_cursor_u8(cur);
	op_cursor_take(cur, 3);
	if (cur->overrun || op_misc_is_guest(misc))
		return;
	id = op_build_id_make(bytes, misc & MISC_BUILD_ID_SIZE ? MIN(size, OP_BUILD_ID_ROOM) :
								 OP_BUILD_ID_ROOM);
	keep_text(*cur, &path);
	/* perf lists the kernel under the path of its vmlinux, if it found one. */
	if (mode == PERF_RECORD_MISC_KERNEL &&
	    (g_str_has_prefix(path, "[kernel.kallsyms]") || strstr(path, "vmlinux")))
		recording->kernel.build_id = id;
	g_hash_table_insert(recording->build_ids, path, g_memdup2(&id, sizeof(id)));
}

static void read_build_ids(op_recording *recording, struct op_cursor *cur)
{
	while (op_cursor_left(cur)) {
		struct op_cursor entry;
		uint16_t misc;

		op_cursor_u32(cur);
		misc = op_cursor_u16(cur);
		entry = op_cursor_slice(cur, op_cursor_u16(cur) - sizeof(struct perf_event_header),
					1);
		take_build_id(recording, misc, &entry);
		cur->overrun |= entry.overrun;
	}
}

static void read_command(struct op_recording_info *info, struct op_cursor *cur)
{
	GString *command = g_string_new(NULL);

	for (uint32_t left = op_cursor_u32(cur); left && !cur->overrun; left--) {
		g_autofree char *word = NULL;

		keep_text(read_string(cur), &word);
		g_string_append_printf(command, "%s%s", command->len ? " " : "", word);
	}
	g_free(info->command);
	info->command = g_string_free(command, false);
}

static void name_event(const op_layout *layout, uint32_t index, struct op_cursor name)
{
	if (index < layout->events->len)
		keep_text(name, &op_layout_event(layout, index)->name);
}

static void read_event_names(const op_layout *layout, struct op_cursor *cur)
{
	uint32_t count = op_cursor_u32(cur), attr_size = op_cursor_u32(cur);

	for (uint32_t i = 0; i < count && !cur->overrun; i++) {
		struct op_cursor name, ids;
		uint32_t id_count, event;

		op_cursor_take(cur, attr_size);
		id_count = op_cursor_u32(cur);
		name = read_string(cur);
		ids = op_cursor_slice(cur, id_count, sizeof(uint64_t));
		event = op_layout_find_id(layout, op_cursor_u64(&ids));
		name_event(layout, event == OP_NONE ? i : event, name);
	}
}

static void read_cpu_name(op_recording *recording, struct op_cursor *cur)
{
	const char *speed;

	keep_text(read_string(cur), &recording->cpu_name);
	speed = strrchr(recording->cpu_name, '@');
	if (speed && g_str_has_suffix(speed, "GHz"))
		recording->info.mhz = 1000 * g_ascii_strtod(speed + 1, NULL);
}

static void read_clock(struct op_recording_info *info, struct op_cursor *cur)
{
	uint64_t wall_time;

	op_cursor_u64(cur); /* the version, and which clock */
	wall_time = op_cursor_u64(cur);
	info->clock_origin = (int64_t)(wall_time - op_cursor_u64(cur));
}

bool op_perf_take_feature(op_recording *recording, uint64_t feature, struct op_cursor body)
{
	switch (feature) {
	case OP_FEATURE_TRACING_DATA:
		return op_perf_take_tracing_data(recording, body);
	case OP_FEATURE_BUILD_ID:
		read_build_ids(recording, &body);
		break;
	case OP_FEATURE_HOSTNAME:
		keep_text(read_string(&body), &recording->info.host);
		break;
	case OP_FEATURE_OSRELEASE:
		keep_text(read_string(&body), &recording->info.kernel_release);
		break;
	case OP_FEATURE_ARCH:
		keep_text(read_string(&body), &recording->architecture);
		break;
	case OP_FEATURE_CPUDESC:
		read_cpu_name(recording, &body);
		break;
	case OP_FEATURE_CPUID:
		keep_text(read_string(&body), &recording->cpuid);
		break;
	case OP_FEATURE_CMDLINE:
		read_command(&recording->info, &body);
		break;
	case OP_FEATURE_EVENT_DESC:
		read_event_names(recording->layout, &body);
		break;
	case OP_FEATURE_CLOCK_DATA:
		read_clock(&recording->info, &body);
		break;
	default:
		break;
	}
	return !body.overrun;
}

static void read_attr(op_layout *layout, struct op_cursor *cur)
{
	struct op_cursor ahead = *cur, attr;
	uint32_t size;

	op_cursor_u32(&ahead);
	size = op_cursor_u32(&ahead);
	attr = op_cursor_slice(cur, MAX(size, PERF_ATTR_SIZE_VER0), 1);
	if (!cur->overrun)
		op_layout_read_event(layout, attr, *cur);
}

/* Old pipes name an event by its config alone. */
static void read_event_type(const op_layout *layout, struct op_cursor *cur)
{
	uint64_t config = op_cursor_u64(cur);

	for (uint32_t i = 0; i < layout->events->len; i++) {
		const struct op_stream_event *event = op_layout_event(layout, i);

		if (!event->name && event->attr.config == config) {
			name_event(layout, i, *cur);
			return;
		}
	}
}

static void read_event_update(const op_layout *layout, struct op_cursor *cur)
{
	uint64_t what = op_cursor_u64(cur), id = op_cursor_u64(cur);

	if (what == UPDATE_NAME)
		name_event(layout, op_layout_find_id(layout, id), *cur);
}

bool op_perf_take_description(op_recording *recording, struct op_perf_frame frame)
{
	struct op_cursor *cur = &frame.body;
	uint64_t feature;

	switch (frame.type) {
	case OP_PERF_ATTR:
		read_attr(recording->layout, cur);
		break;
	case OP_PERF_EVENT_TYPE:
		read_event_type(recording->layout, cur);
		break;
	case OP_PERF_EVENT_UPDATE:
		read_event_update(recording->layout, cur);
		break;
	case OP_PERF_BUILD_ID:
		take_build_id(recording, frame.misc, cur);
		break;
	case OP_PERF_FEATURE:
		feature = op_cursor_u64(cur);
		return !op_cursor_left(cur) || op_perf_take_feature(recording, feature, *cur);
	case OP_PERF_TIME_CONV:
		recording->tsc.shift = op_cursor_u64(cur);
		recording->tsc.multiplier = op_cursor_u64(cur);
		recording->tsc.zero = op_cursor_u64(cur);
		break;
	case OP_PERF_AUXTRACE_INFO:
		g_clear_pointer(&recording->trace_info, g_bytes_unref);
		recording->trace_info = g_bytes_new(cur->data + cur->pos, op_cursor_left(cur));
		break;
	case OP_PERF_AUXTRACE_ERROR:
		recording->trace_errors++;
		break;
	default:
		break;
	}
	return !cur->overrun;
}
