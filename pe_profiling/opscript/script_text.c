/* Samples as perf script lays them out, without printf(), which would take most of the time. */
#include "libutil/clock.h"
#include "libutil/text.h"
#include "pe_profiling/opscript/script_stream.h"

#define NUMBER_ROOM 24
#define ADDRESS_WIDTH 16

/* Adds @size bytes to the line, and returns them to be filled. */
static inline char *extend(GString *line, size_t size)
{
	if (line->len + size >= line->allocated_len)
		g_string_set_size(line, line->len + size);
	else
		line->len += size;
	return line->str + line->len - size;
}

static inline void put_right(GString *line, const char *text, size_t length, size_t width, char pad)
{
	if (length < width)
		memset(extend(line, width - length), pad, width - length);
	memcpy(extend(line, length), text, length);
}

static inline void put(GString *line, const char *text)
{
	put_right(line, text, strlen(text), 0, ' ');
}

static inline void put_number(GString *line, uint64_t number, unsigned base, size_t width, char pad)
{
	char digits[NUMBER_ROOM], *end = digits + sizeof(digits);
	const char *start = op_put_digits_before(end, number, base);

	put_right(line, start, end - start, width, pad);
}

static void put_thread(GString *line, const struct op_thread *thread, size_t width)
{
	char stand_in[NUMBER_ROOM];
	const char *name = thread->name;

	if (!*name) {
		snprintf(stand_in, sizeof(stand_in), ":%d", (int)thread->tid);
		name = stand_in;
	}
	put_right(line, name, strlen(name), width, ' ');
	put(line, " ");
	if (thread->tid == OP_NONE)
		put(line, "   -1");
	else
		put_number(line, thread->tid, 10, 5, ' ');
	put(line, " ");
}

static void put_moment(GString *line, const struct op_record *sample, uint64_t sample_type)
{
	if (sample->cpu != OP_NONE) {
		put(line, "[");
		put_number(line, sample->cpu, 10, 3, '0');
		put(line, "] ");
	}
	if (sample_type & PERF_SAMPLE_TIME) {
		put_number(line, sample->time / OP_SECOND, 10, 5, ' ');
		put(line, ".");
		put_number(line, sample->time % OP_SECOND / 1000, 10, 6, '0');
		put(line, ": ");
	}
}

static inline void put_place(GString *line, uint64_t address, const struct op_place *place)
{
	char *column = memset(extend(line, ADDRESS_WIDTH), ' ', ADDRESS_WIDTH);

	op_put_digits_before(column + ADDRESS_WIDTH, address, 16);
	put_right(line, place->text, place->text_length, 0, ' ');
}

static void put_stack(op_script_stream *stream, uint64_t ip)
{
	const op_frames *frames = &stream->frames;

	for (uint32_t i = 0; i < MAX(frames->len, 1); i++) {
		const struct op_place *place = op_script_stream_place(stream, i);

		put(stream->line, "\n\t");
		put_place(stream->line,
			  place->in_file ? place->key :
			  i		 ? frames->addresses[i] :
					   ip,
			  place);
	}
	put(stream->line, "\n");
}

void op_write_sample_text(op_script_stream *stream, const struct op_record *sample,
			  const struct op_thread *thread)
{
	const struct op_stream_event *event =
		op_layout_event(stream->recording->layout, sample->event);
	bool is_tracepoint = event->attr.type == PERF_TYPE_TRACEPOINT;
	bool has_stack = op_has_stacks(&event->attr);
	GString *line = g_string_truncate(stream->line, 0);
	size_t untrusted;

	put_thread(line, thread, has_stack ? 0 : 16);
	op_blank_controls(line, 0);
	put_moment(line, sample, event->attr.sample_type);
	if (!is_tracepoint) {
		put_number(line, sample->sample.period, 10, 10, ' ');
		put(line, " ");
	}
	untrusted = line->len;
	put_right(line, event->name, strlen(event->name), stream->name_width, ' ');
	put(line, ": ");
	if (is_tracepoint) {
		/* Its print format can end the program, and what is held would be lost. */
		op_script_stream_flush(stream);
		op_tracepoints_print(stream->tracepoints, sample, line);
	}
	op_blank_controls(line, untrusted);
	if (has_stack) {
		put_stack(stream, sample->sample.ip);
	} else if (!is_tracepoint) {
		put(line, " ");
		put_place(line, sample->sample.ip, op_script_stream_place(stream, 0));
	}
	put(line, "\n");
	op_script_stream_put_line(stream);
}
