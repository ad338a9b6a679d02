#include "libop/image/jit_log.h"

#include <unistd.h>

#include "libop/image/jit_body.h"
#include "libop/image/jit_formats.h"
#include "libutil/file.h"

#define READ_SIZE (64 << 10)
#define TAIL_SIZE 64

struct op_jit_log {
	int fd;
	const struct op_jit_syntax *syntax;
	struct op_jit_parser parser;
	GString *buffer;
	size_t used; /* of the buffer; that is where the parser's offset is */
	struct op_jit_event event;
	bool is_waiting; /* the event was too late to be given out */
	bool exhausted, is_complete;
};

op_jit_log *op_jit_log_new(int fd, enum op_jit_format format, int64_t clock_origin)
{
	op_jit_log *log = g_new0(op_jit_log, 1);

	log->fd = fd;
	log->syntax = &op_jit_syntaxes[format];
	log->parser.clock_origin = clock_origin;
	log->parser.name = g_string_new(NULL);
	log->buffer = g_string_new(NULL);
	return log;
}

void op_jit_log_free(op_jit_log *log)
{
	op_close(&log->fd);
	g_string_free(log->parser.name, true);
	g_string_free(log->buffer, true);
	g_free(log);
}

static size_t append_from(const op_jit_log *log, GString *out, uint64_t offset, size_t size)
{
	size_t length = out->len;
	ssize_t got = pread(log->fd, g_string_set_size(out, length + size)->str + length, size,
			    (off_t)offset);

	return g_string_truncate(out, length + MAX(got, 0))->len - length;
}

/* The last bytes that were parsed stay, to tell whether the file is still the same. */
static bool read_more(op_jit_log *log)
{
	size_t unparsed = log->buffer->len - log->used, kept = MIN(log->used, TAIL_SIZE);

	g_string_erase(log->buffer, 0, (gssize)(log->used - kept));
	log->used = kept;
	if (append_from(log, log->buffer, log->parser.offset + unparsed, MAX(unparsed, READ_SIZE)))
		return true;
	/* A perf map's last line need not end in a newline. */
	if (!unparsed || !log->is_complete || log->syntax != &op_jit_syntaxes[OP_JIT_PERF_MAP])
		return false;
	g_string_append_c(log->buffer, '\n');
	return true;
}

static bool parse_event(op_jit_log *log)
{
	while (!log->exhausted) {
		struct op_cursor cur = op_cursor_over(log->buffer->str + log->used,
						      log->buffer->len - log->used, false);
		enum op_jit_verdict verdict;

		log->event = (struct op_jit_event){ 0 };
		verdict = log->syntax->parse(&log->parser, &cur, &log->event);
		if (verdict != OP_JIT_PARSED) {
			log->exhausted = verdict == OP_JIT_DAMAGED || !read_more(log);
			continue;
		}
		log->used += cur.pos;
		log->parser.offset += cur.pos;
		if (log->event.kind != OP_JIT_NOTHING)
			return true;
	}
	return false;
}

const struct op_jit_event *op_jit_log_next(op_jit_log *log, uint64_t time)
{
	if (!log->is_waiting && !parse_event(log))
		return NULL;
	log->is_waiting = log->event.time > time;
	return log->is_waiting ? NULL : &log->event;
}

void op_jit_log_refresh(op_jit_log *log, bool is_complete)
{
	size_t size = MIN(log->used, TAIL_SIZE);
	g_autoptr(GString) tail = g_string_new(NULL);

	log->exhausted = false;
	log->is_complete = is_complete;
	if (log->is_waiting)
		return;
	if (append_from(log, tail, log->parser.offset - size, size) != size ||
	    memcmp(tail->str, log->buffer->str + log->used - size, size) != 0) {
		log->parser.offset = log->used = 0;
		log->parser.edition++;
	}
	g_string_truncate(log->buffer, log->used);
}

static GString *read_extent(const op_jit_log *log, struct op_jit_extent extent)
{
	GString *bytes = g_string_new(NULL);

	if (extent.size && extent.edition == log->parser.edition &&
	    append_from(log, bytes, extent.offset, extent.size) != extent.size)
		g_string_truncate(bytes, 0);
	return bytes;
}

GString *op_jit_log_body(const op_jit_log *log, const struct op_jit_event *load)
{
	g_autoptr(GString) code = read_extent(log, load->code);
	g_autoptr(GString) lines = read_extent(log, load->lines);
	GString *body = code->len || lines->len ? op_jit_body_new(code->str, code->len) : NULL;

	if (lines->len)
		log->syntax->add_lines(&log->parser, op_cursor_over(lines->str, lines->len, false),
				       load, body);
	return body;
}
