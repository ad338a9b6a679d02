#include "libop/image/jit_formats.h"

#include "libop/image/agent_dump.h"
#include "libop/image/jit_body.h"
#include "libutil/clock.h"
#include "libutil/text.h"

#define JITDUMP_MAGIC 0x4A695444
#define JITDUMP_HEADER_SIZE 40
#define JITDUMP_CYCLE_COUNTS 1
#define JITDUMP_SAME_FILE "\xff"
/* V8 signs the header's padding, and gives lines as they will be once perf adds an ELF header. */
#define V8_SIGNATURE 0xDEADBEEF
#define V8_LINE_SHIFT 0x40
/* That of node 20 frees a script's name before it writes it, which spoils this much. */
#define V8_SPOILT_BYTES 16

enum {
	JITDUMP_LOAD,
	JITDUMP_MOVE,
	JITDUMP_LINES,
};

/* Both kinds of dump are made of these. */
struct record {
	uint32_t type;
	uint64_t time;
	struct op_cursor body;
};

static enum op_jit_verdict take_sized(struct op_cursor *cur, uint32_t size, size_t least)
{
	if (cur->overrun)
		return OP_JIT_INCOMPLETE;
	if (size < least || size > 2 * OP_JIT_LARGEST)
		return OP_JIT_DAMAGED;
	op_cursor_seek(cur, size);
	return cur->overrun ? OP_JIT_INCOMPLETE : OP_JIT_PARSED;
}

static enum op_jit_verdict take_record(struct op_cursor *cur, struct record *record)
{
	uint32_t size;

	record->type = op_cursor_u32(cur);
	size = op_cursor_u32(cur);
	record->time = op_cursor_u64(cur);
	record->body = *cur;
	record->body.size = size;
	/* OProfile's library fills in the size of a lines record last. */
	return size ? take_sized(cur, size, cur->pos) : OP_JIT_INCOMPLETE;
}

static struct op_jit_extent take_extent(const struct op_jit_parser *parser, struct op_cursor *cur,
					uint64_t size)
{
	struct op_jit_extent extent = { parser->offset + cur->pos, size, parser->edition };

	op_cursor_take(cur, size);
	return extent;
}

static void add_line(GString *body, const struct op_jit_event *load, uint64_t address,
		     struct op_jit_line line, const char **last_file)
{
	line.offset = address - load->address;
	if (line.offset >= load->size || !line.file || !*line.file)
		return;
	op_jit_body_add_line(body, line, *last_file);
	*last_file = line.file;
}

static enum op_jit_verdict parse_jitdump_header(struct op_jit_parser *parser, struct op_cursor *cur)
{
	uint32_t magic = op_cursor_u32(cur), size;

	op_cursor_u32(cur); /* version */
	size = op_cursor_u32(cur);
	op_cursor_u32(cur); /* machine */
	parser->is_v8 = op_cursor_u32(cur) == V8_SIGNATURE;
	op_cursor_seek(cur, JITDUMP_HEADER_SIZE - sizeof(uint64_t));
	parser->has_times = !(op_cursor_u64(cur) & JITDUMP_CYCLE_COUNTS) && parser->clock_origin;
	return take_sized(cur, magic == JITDUMP_MAGIC ? size : 0, JITDUMP_HEADER_SIZE);
}

static void decode_jitdump(struct op_jit_parser *parser, struct record *record,
			   struct op_jit_event *event)
{
	struct op_cursor *body = &record->body;

	if (record->type == JITDUMP_LINES) {
		parser->lines.address = op_cursor_u64(body);
		parser->lines.lines = take_extent(parser, body, op_cursor_left(body));
		return;
	}
	op_cursor_take(body, 2 * sizeof(uint64_t)); /* process, thread and a second address */
	if (record->type == JITDUMP_MOVE)
		event->old_address = op_cursor_u64(body);
	event->address = op_cursor_u64(body);
	event->size = op_cursor_u64(body);
	op_cursor_u64(body); /* serial number */
	if (record->type == JITDUMP_LOAD) {
		event->name = op_cursor_string(body);
		if (op_cursor_left(body) >= event->size)
			event->code = take_extent(parser, body, event->size);
		if (parser->lines.address == event->address)
			event->lines = parser->lines.lines;
		parser->lines.address = 0;
	}
	event->kind = record->type == JITDUMP_LOAD ? OP_JIT_LOAD : OP_JIT_MOVE;
	event->time = parser->has_times ? record->time : 0;
}

static enum op_jit_verdict parse_jitdump(struct op_jit_parser *parser, struct op_cursor *cur,
					 struct op_jit_event *event)
{
	enum op_jit_verdict verdict;
	struct record record;

	if (!parser->offset)
		return parse_jitdump_header(parser, cur);
	verdict = take_record(cur, &record);
	if (verdict == OP_JIT_PARSED && record.type <= JITDUMP_LINES)
		decode_jitdump(parser, &record, event);
	return verdict == OP_JIT_PARSED && record.body.overrun ? OP_JIT_DAMAGED : verdict;
}

/* From "JS:*name SCRIPT:LINE:COLUMN"; NULL if it is not of that form. */
static char *v8_script(const char *name)
{
	const char *start = strstr(name, " /"), *end = strrchr(name, ':');

	end = start && end > start ? memrchr(start, ':', end - start) : NULL;
	return end ? g_strndup(start + 1, end - start - 1) : NULL;
}

/* What is left of a spoilt name is enough to know @script by. */
static const char *take_file(struct op_cursor *lines, const char *script)
{
	size_t size = script ? strlen(script) + 1 : 0, spoilt = MIN(V8_SPOILT_BYTES, size - 1);
	struct op_cursor ahead = *lines;
	const char *bytes = script ? op_cursor_take(&ahead, size) : NULL;

	if (!bytes || memcmp(bytes + spoilt, script + spoilt, size - spoilt) != 0 ||
	    g_utf8_validate(bytes, (gssize)size - 1, NULL))
		return op_cursor_string(lines);
	*lines = ahead;
	return script;
}

static void add_jitdump_lines(const struct op_jit_parser *parser, struct op_cursor lines,
			      const struct op_jit_event *load, GString *body)
{
	g_autofree char *script = parser->is_v8 ? v8_script(load->name) : NULL;
	struct op_jit_line line = { 0 };
	const char *last_file = NULL;
	size_t without_lines = body->len;

	for (uint64_t left = op_cursor_u64(&lines); left && !lines.overrun; left--) {
		uint64_t address = op_cursor_u64(&lines);
		const char *file;

		line.number = op_cursor_u32(&lines);
		op_cursor_u32(&lines); /* column */
		file = take_file(&lines, script);
		line.file = strcmp(file, JITDUMP_SAME_FILE) ? file : line.file;
		add_line(body, load, address - (parser->is_v8 ? V8_LINE_SHIFT : 0), line,
			 &last_file);
	}
	/* More than padding is left if a name was spoilt beyond repair. */
	if (lines.overrun || (parser->is_v8 && op_cursor_left(&lines) >= sizeof(uint64_t)))
		g_string_truncate(body, without_lines);
}

static enum op_jit_verdict parse_agent_header(struct op_jit_parser *parser, struct op_cursor *cur)
{
	struct op_dump_header header = { 0 };
	bool known;

	op_cursor_copy(cur, &header, sizeof(header));
	known = header.magic == OP_DUMP_MAGIC && header.version == OP_DUMP_VERSION;
	parser->has_nanoseconds = header.signature == OP_DUMP_HAS_NANOSECONDS;
	parser->address_size = g_str_has_prefix(op_cursor_string(cur), "elf32") ? 4 : 8;
	return take_sized(cur, known ? header.size : 0, sizeof(header));
}

static void decode_agent_dump(const struct op_jit_parser *parser, struct record *record,
			      struct op_jit_event *event)
{
	struct op_cursor *body = &record->body;
	int64_t time = (int64_t)MIN(record->time, UINT32_MAX) * OP_SECOND;

	event->address = op_cursor_u64(body);
	if (record->type == OP_DUMP_LINES) {
		struct op_cursor first = *body;

		/* The record's own address is where the bytes were, not where they run. */
		op_cursor_u64(&first);
		event->address = op_cursor_sized(&first, parser->address_size);
		event->lines = take_extent(parser, body, op_cursor_left(body));
		event->kind = OP_JIT_LINES;
	} else if (record->type == OP_DUMP_LOAD) {
		bool has_code = op_cursor_u64(body);
		uint32_t nanoseconds;

		event->size = op_cursor_u32(body);
		nanoseconds = op_cursor_u32(body);
		time += parser->has_nanoseconds ? nanoseconds : 0;
		event->name = op_cursor_string(body);
		event->code = take_extent(parser, body, has_code ? event->size : 0);
		event->kind = OP_JIT_LOAD;
	} else {
		event->kind = OP_JIT_UNLOAD;
	}
	if (parser->clock_origin)
		event->time = MAX(op_time_between(parser->clock_origin, time), 1);
}

static enum op_jit_verdict parse_agent_dump(struct op_jit_parser *parser, struct op_cursor *cur,
					    struct op_jit_event *event)
{
	enum op_jit_verdict verdict;
	struct record record;

	if (!parser->offset)
		return parse_agent_header(parser, cur);
	verdict = take_record(cur, &record);
	if (verdict == OP_JIT_PARSED && record.type <= OP_DUMP_LINES &&
	    record.type != OP_DUMP_CLOSE)
		decode_agent_dump(parser, &record, event);
	return verdict == OP_JIT_PARSED && record.body.overrun ? OP_JIT_DAMAGED : verdict;
}

static void add_agent_lines(const struct op_jit_parser *parser, struct op_cursor lines,
			    const struct op_jit_event *load, GString *body)
{
	uint32_t left = op_cursor_u32(&lines);
	const char *last_file = NULL;

	op_cursor_u32(&lines);
	for (; left && !lines.overrun; left--) {
		uint64_t address = op_cursor_sized(&lines, parser->address_size);
		struct op_jit_line line = { .number = op_cursor_u32(&lines) };

		line.file = op_cursor_string(&lines);
		add_line(body, load, address, line, &last_file);
	}
}

static bool take_hex(char **text, uint64_t *value)
{
	const char *start = *text;

	*value = g_ascii_strtoull(start, text, 16);
	return *text > start && g_ascii_isspace(**text);
}

/* START SIZE NAME.  Any other line is passed over. */
static enum op_jit_verdict parse_perf_map(struct op_jit_parser *parser, struct op_cursor *cur,
					  struct op_jit_event *event)
{
	const unsigned char *end = memchr(cur->data, '\n', cur->size);
	char *text;

	if (!end)
		return cur->size > OP_JIT_LARGEST ? OP_JIT_DAMAGED : OP_JIT_INCOMPLETE;
	op_cursor_take(cur, end + 1 - cur->data);
	op_put_bytes(g_string_truncate(parser->name, 0), cur->data, cur->pos);
	text = (char *)op_skip_byte_order_mark(parser->name->str);
	if (take_hex(&text, &event->address) && take_hex(&text, &event->size)) {
		event->name = g_strstrip(text);
		event->kind = OP_JIT_LOAD;
	}
	return OP_JIT_PARSED;
}

const struct op_jit_syntax op_jit_syntaxes[OP_JIT_FORMATS] = {
	[OP_JIT_JITDUMP] = { parse_jitdump, add_jitdump_lines },
	[OP_JIT_AGENT_DUMP] = { parse_agent_dump, add_agent_lines },
	[OP_JIT_PERF_MAP] = { parse_perf_map, NULL },
};
