#include "pe_profiling/opscript/tracepoints.h"

#include <event-parse.h>

#include "libutil/encode.h"
#include "pe_profiling/opscript/fault_guard.h"

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"
#define LOCATION_BITS 16
#define LIBRARY_FAILED                                                                           \
	"opscript: libtraceevent failed on a tracepoint whose print format or data is damaged; " \
	"--format=json shows its fields.\n"

struct op_tracepoints {
	const op_recording *recording;
	struct tep_handle *tep;
	GPtrArray
		*events; /* the struct tep_event, or NULL, of each event that has been looked at */
	struct trace_seq text;
	GString *raw;
	op_function_namer *namer;
	void *data;
	bool unreadable;
	/* If not, libtraceevent is not given the print formats, whose sums it does unchecked. */
	bool prints;
};

static char *resolve_function(void *data, unsigned long long *address, char **module)
{
	op_tracepoints *tracepoints = data;
	uint64_t start = *address;
	const char *name = tracepoints->namer(*address, &start, tracepoints->data);

	*address = start;
	*module = NULL;
	return (char *)name;
}

op_tracepoints *op_tracepoints_new(const op_recording *recording, op_function_namer *namer,
				   void *data)
{
	op_tracepoints *tracepoints = g_new0(op_tracepoints, 1);
	struct tep_handle *tep = tep_alloc();
	bool big_endian = (G_BYTE_ORDER == G_BIG_ENDIAN) != recording->layout->swap;

	*tracepoints = (op_tracepoints){ .recording = recording,
					 .tep = tep,
					 .events = g_ptr_array_new(),
					 .raw = g_string_new(NULL),
					 .namer = namer,
					 .data = data };
	trace_seq_init(&tracepoints->text);
	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(tep, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tep, recording->kernel.long_size ? (int)recording->kernel.long_size :
							     (int)sizeof(long));
	tep_set_function_resolver(tep, resolve_function, tracepoints);
	return tracepoints;
}

void op_tracepoints_free(op_tracepoints *tracepoints)
{
	tep_free(tracepoints->tep);
	g_ptr_array_unref(tracepoints->events);
	trace_seq_destroy(&tracepoints->text);
	g_string_free(tracepoints->raw, true);
	g_free(tracepoints);
}

/* Spells out the kernel's shorthand, which older releases of the library do not know. */
static char *expand_format(const char *format)
{
	g_autoptr(GRegex) shorthand =
		g_regex_new("__print_dynamic_array\\((\\w+), *([1-9])\\)", G_REGEX_RAW, 0, NULL);

	return g_regex_replace(
		shorthand, format, -1, 0,
		"__print_array(__get_dynamic_array(\\1), __get_dynamic_array_len(\\1) / \\2, \\2)",
		0, NULL);
}

/* How much of @format comes before its print format; 0 if that would crash the library. */
static size_t length_of_fields(const char *format)
{
	g_autoptr(GRegex) fields =
		g_regex_new("^name: [\\w-]+\nID: \\d+\nformat:\n(?:(?:\tfield:"
			    "(?:[\\w *()]|\\[[\\w *()+/<>&|~?:,.-]*\\])++;"
			    "\toffset:\\d+;\tsize:\\d+;(?:\tsigned:\\d;)?\n)*+\n){2}",
			    G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int end = 0;

	if (g_regex_match(fields, format, 0, &match))
		g_match_info_fetch_pos(match, 0, NULL, &end);
	/* To GLib, the letters of Latin-1 are word characters too. */
	for (int i = 0; i < end; i++)
		if (format[i] & 0x80)
			return 0;
	return end;
}

static struct tep_event *parse_format(const op_tracepoints *tracepoints, uint32_t index)
{
	const struct op_stream_event *source =
		op_layout_event(tracepoints->recording->layout, index);
	struct tep_handle *tep = tracepoints->tep;
	g_autofree char *format = source->format ? expand_format(source->format) : NULL;
	struct tep_event *event = format ? tep_find_event(tep, (int)source->attr.config) : NULL;
	size_t length = format && !event ? length_of_fields(format) : 0;

	if (length)
		tep_parse_format(tep, &event, format, tracepoints->prints ? strlen(format) : length,
				 "");
	return event;
}

static struct tep_event *event_of(op_tracepoints *tracepoints, uint32_t index)
{
	GPtrArray *events = tracepoints->events;

	while (events->len <= index)
		g_ptr_array_add(events, parse_format(tracepoints, events->len));
	return events->pdata[index];
}

/* The bytes of @field, with overrun set if the sample does not hold them. */
static struct op_cursor bytes_of(const struct tep_format_field *field, struct op_cursor raw)
{
	uint64_t size = (unsigned)field->size;
	struct op_cursor bytes;

	op_cursor_seek(&raw, (unsigned)field->offset);
	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		uint32_t location = op_cursor_u32(&raw);

		raw.overrun |= size != sizeof(location);
		size = location >> LOCATION_BITS;
		op_cursor_seek(&raw, (uint16_t)location +
					     (field->flags & TEP_FIELD_IS_RELATIVE ? raw.pos : 0));
	} else if (!size) {
		size = op_cursor_left(&raw);
	}
	bytes = op_cursor_slice(&raw, size, 1);
	bytes.overrun = raw.overrun;
	return bytes;
}

static bool all_fit(const struct tep_format_field *field, struct op_cursor raw)
{
	while (field && !bytes_of(field, raw).overrun)
		field = field->next;
	return !field;
}

/* The library trusts the data, so it gets none that its format does not fit. */
static struct tep_event *event_if_whole(op_tracepoints *tracepoints, const struct op_record *sample)
{
	struct tep_event *event = event_of(tracepoints, sample->event);
	struct op_cursor raw = sample->sample.raw;
	bool whole = event && op_cursor_u16(&raw) == event->id &&
		     all_fit(event->format.common_fields, raw) &&
		     all_fit(event->format.fields, raw);

	tracepoints->unreadable |= !whole && raw.size;
	return whole ? event : NULL;
}

static uint64_t read_number(struct op_cursor *cur, unsigned size, bool is_signed)
{
	switch (size) {
	case sizeof(uint64_t):
		return op_cursor_u64(cur);
	case sizeof(uint32_t):
		return is_signed ? (uint64_t)(int32_t)op_cursor_u32(cur) : op_cursor_u32(cur);
	case sizeof(uint16_t):
		return is_signed ? (uint64_t)(int16_t)op_cursor_u16(cur) : op_cursor_u16(cur);
	default:
		return is_signed ? (uint64_t)(int8_t)op_cursor_u8(cur) : op_cursor_u8(cur);
	}
}

static void write_number(op_json *json, const char *key, const struct tep_format_field *field,
			 struct op_cursor *bytes)
{
	bool is_signed = field->flags & TEP_FIELD_IS_SIGNED;
	uint64_t number = read_number(bytes, key ? bytes->size : field->elementsize, is_signed);

	if (field->flags & TEP_FIELD_IS_POINTER)
		op_json_address(json, key, number);
	else if (is_signed)
		op_json_signed(json, key, (int64_t)number);
	else
		op_json_number(json, key, number);
}

/* The library takes any array of bytes for a string; an address or a hash is none. */
static bool is_text(const struct tep_format_field *field)
{
	return field->flags & TEP_FIELD_IS_STRING && strstr(field->type, "char") &&
	       !strstr(field->type, "unsigned");
}

static void write_field(op_json *json, const struct tep_format_field *field, struct op_cursor bytes)
{
	bool is_number = bytes.size && bytes.size <= sizeof(uint64_t) &&
			 !(bytes.size & (bytes.size - 1)) && !(field->flags & TEP_FIELD_IS_ARRAY);

	if (is_text(field)) {
		g_autofree char *text = g_strndup((const char *)bytes.data, bytes.size);

		op_json_string(json, field->name, text);
	} else if (is_number) {
		write_number(json, field->name, field, &bytes);
	} else {
		op_json_open(json, field->name, '[');
		while (op_cursor_left(&bytes))
			write_number(json, NULL, field, &bytes);
		op_json_close(json, ']');
	}
}

static bool has_plain_name(const struct tep_format_field *field)
{
	return !field->name[strspn(field->name, NAME_CHARACTERS)];
}

void op_tracepoints_write_fields(op_tracepoints *tracepoints, const struct op_record *sample,
				 op_json *json)
{
	struct tep_event *event = event_if_whole(tracepoints, sample);

	for (struct tep_format_field *field = event ? event->format.fields : NULL; field;
	     field = field->next)
		if (has_plain_name(field))
			write_field(json, field, bytes_of(field, sample->sample.raw));
}

static void print_event(op_tracepoints *tracepoints, const struct op_record *sample, GString *out)
{
	struct tep_event *event = event_if_whole(tracepoints, sample);
	struct tep_record record = { .size = (int)sample->sample.raw.size, .ts = sample->time };
	struct trace_seq *text = &tracepoints->text;
	size_t blank;

	if (!event)
		return;
	/* The copy ends any string that the data leaves open. */
	op_put_bytes(g_string_truncate(tracepoints->raw, 0), sample->sample.raw.data, record.size);
	record.data = tracepoints->raw->str;
	trace_seq_reset(text);
	if (event->flags & TEP_EVENT_FL_FAILED)
		tep_print_fields(text, record.data, record.size, event);
	else
		tep_print_event(tracepoints->tep, text, &record, "%s", TEP_PRINT_INFO);
	blank = text->len && text->buffer[0] == ' ';
	op_put_bytes(out, text->buffer + blank, text->len - blank);
}

void op_tracepoints_print(op_tracepoints *tracepoints, const struct op_record *sample, GString *out)
{
	tracepoints->prints = true;
	op_fault_guard_begin(LIBRARY_FAILED);
	print_event(tracepoints, sample, out);
	op_fault_guard_end();
}

char *op_tracepoints_field_names(op_tracepoints *tracepoints, uint32_t event)
{
	const struct tep_event *parsed = event_of(tracepoints, event);
	GString *names = g_string_new(NULL);

	for (struct tep_format_field *field = parsed ? parsed->format.fields : NULL; field;
	     field = field->next)
		if (has_plain_name(field))
			g_string_append_printf(names, "%s%s", names->len ? ", " : "", field->name);
	return g_string_free(names, false);
}

const char *op_tracepoints_shortfall(const op_tracepoints *tracepoints)
{
	return tracepoints->unreadable ?
		       "The fields of some tracepoints are left out: the recording lacks their "
		       "formats, or their data does not fit those." :
		       NULL;
}
