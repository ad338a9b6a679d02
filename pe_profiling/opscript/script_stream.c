#include "pe_profiling/opscript/script_stream.h"

#include <inttypes.h>

#include "libop/image/demangle.h"
#include "libutil/encode.h"
#include "libutil/error.h"

#define UNKNOWN "[unknown]"
#define UNKNOWN_TEXT " " UNKNOWN " (" UNKNOWN ")"
/* A gap in held text is a NUL, which no other text has, and the id of a site. */
#define GAP_SIZE (1 + sizeof(uint32_t))
#define MOST_HELD (10 << 20)

void op_blank_controls(GString *text, size_t start)
{
	for (char *at = text->str + start, *end = text->str + text->len; at < end; at++)
		if ((unsigned char)*at < ' ' || *at == '\x7f')
			*at = ' ';
}

static char *spell_image(const op_recording *recording, const struct op_session_image *image)
{
	const char *module_file;

	switch (image->kind) {
	case OP_IMAGE_KERNEL_FILE:
		return g_strdup("[kernel.kallsyms]");
	case OP_IMAGE_KERNEL_PART:
		if (!strcmp(image->path, "/" OP_HIDDEN_KERNEL_PATH))
			return g_strdup(UNKNOWN);
		module_file = g_hash_table_lookup(recording->module_files, image->path + 1);
		return module_file ? g_strdup(module_file) :
				     g_strdup_printf("[%s]", image->path + 1);
	case OP_IMAGE_ANONYMOUS:
		if (!strcmp(image->path, "anon"))
			return g_strdup_printf("/tmp/perf-%u.map", image->tgid);
		G_GNUC_FALLTHROUGH;
	default:
		return g_strdup(image->path);
	}
}

static struct op_place describe(op_script_stream *stream, const struct op_site *site)
{
	op_session *session = stream->session;
	const struct op_session_image *image = &session->images.rows[site->image];
	g_autofree char *image_name = spell_image(stream->recording, image);
	g_autoptr(GString) text = g_string_new(" " UNKNOWN);
	struct op_place place = { .image = op_session_intern(session, image_name),
				  .key = site->key,
				  .in_file = image->kind == OP_IMAGE_FILE,
				  .symbol_id = site->symbol,
				  .may_change = image->kind != OP_IMAGE_FILE &&
						image->kind != OP_IMAGE_KERNEL_FILE };

	if (site->symbol != OP_NONE) {
		const struct op_session_symbol *symbol = &session->symbols.rows[site->symbol];
		g_autofree char *readable = op_demangle(symbol->name, OP_DEMANGLE_NORMAL);

		place.symbol = readable ? op_session_intern(session, readable) : symbol->name;
		place.offset = site->address - symbol->address;
		g_string_printf(text, " %s+0x%" PRIx64, place.symbol, place.offset);
	}
	g_string_append_printf(text, " (%s)", place.image);
	op_blank_controls(text, 0);
	place.text = g_string_chunk_insert(session->strings, text->str);
	place.text_length = text->len;
	return place;
}

static struct op_place describe_site(op_script_stream *stream, uint32_t id)
{
	op_session *session = stream->session;
	const struct op_site *site = &session->sites.rows[id];
	char gap[GAP_SIZE] = "";

	if (session->images.rows[site->image].kind != OP_IMAGE_KERNEL_FILE)
		return describe(stream, site);
	if (!stream->held) {
		op_recorded_code_wait(stream->code);
		if (stream->code->sources.kernel)
			op_session_name_site(session, id, stream->code->sources.kernel);
		return describe(stream, site);
	}
	memcpy(gap + 1, &id, sizeof(id));
	return (struct op_place){ .is_gap = true,
				  .text = g_string_chunk_insert_len(session->strings, gap,
								    GAP_SIZE),
				  .text_length = GAP_SIZE };
}

static const struct op_place *place_of(op_script_stream *stream, uint32_t id)
{
	const struct op_site *site = &stream->session->sites.rows[id];
	struct op_place *place;

	if (id >= stream->places->len)
		g_array_set_size(stream->places, id + 1);
	place = &g_array_index(stream->places, struct op_place, id);
	if (!place->text || (place->may_change && place->symbol_id != site->symbol) ||
	    (place->is_gap && !stream->held))
		*place = describe_site(stream, id);
	return place;
}

void op_script_stream_hold(op_script_stream *stream)
{
	stream->held = g_string_new(NULL);
}

void op_script_stream_flush(op_script_stream *stream)
{
	g_autoptr(GString) held = g_steal_pointer(&stream->held);

	op_recorded_code_wait(stream->code);
	for (size_t at = 0; held && at < held->len; at += GAP_SIZE) {
		const struct op_place *place;
		uint32_t site;

		fputs_unlocked(held->str + at, stream->out);
		at += strlen(held->str + at);
		if (at == held->len)
			break;
		memcpy(&site, held->str + at + 1, sizeof(site));
		place = place_of(stream, site);
		fwrite_unlocked(place->text, 1, place->text_length, stream->out);
	}
}

void op_script_stream_put_line(op_script_stream *stream)
{
	if (!stream->held) {
		fwrite_unlocked(stream->line->str, 1, stream->line->len, stream->out);
		return;
	}
	op_put_bytes(stream->held, stream->line->str, stream->line->len);
	if (stream->held->len > MOST_HELD || !op_recorded_code_is_pending(stream->code))
		op_script_stream_flush(stream);
}

const struct op_place *op_script_stream_place(op_script_stream *stream, uint32_t frame)
{
	static const struct op_place unknown = { .image = UNKNOWN,
						 .text = UNKNOWN_TEXT,
						 .text_length = sizeof(UNKNOWN_TEXT) - 1 };

	return frame < stream->frames.len ? place_of(stream, stream->frames.sites[frame]) :
					    &unknown;
}

static const char *name_function(uint64_t address, uint64_t *start, void *data)
{
	op_script_stream *stream = data;
	const struct op_place *place;

	op_script_stream_flush(stream);
	place = place_of(stream, op_tracker_site(stream->tracker, NULL, address, false));
	*start = address - place->offset;
	return place->symbol;
}

op_script_stream *op_script_stream_new(const op_recording *recording, op_recorded_code *code)
{
	op_script_stream *stream = g_new0(op_script_stream, 1);

	stream->recording = recording;
	stream->code = code;
	stream->session = op_session_new();
	stream->tracker = op_tracker_new(stream->session, &code->sources);
	stream->tracepoints = op_tracepoints_new(recording, name_function, stream);
	stream->places = g_array_new(false, true, sizeof(struct op_place));
	stream->line = g_string_new(NULL);
	for (uint32_t i = 0; i < recording->layout->events->len; i++) {
		const struct op_stream_event *event = op_layout_event(recording->layout, i);

		stream->name_width = MAX(stream->name_width, strlen(event->name));
	}
	return stream;
}

void op_script_stream_free(op_script_stream *stream)
{
	g_string_free(stream->line, true);
	g_array_unref(stream->places);
	op_frames_clear(&stream->frames);
	op_tracepoints_free(stream->tracepoints);
	op_tracker_free(stream->tracker);
	op_session_free(stream->session);
	g_free(stream);
}

bool op_script_stream_take(const struct op_record *record, void *data, GError **error)
{
	op_script_stream *stream = data;
	const struct op_thread *thread;

	op_tracker_set_time(stream->tracker, record->time);
	if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES)
		stream->totals.lost += record->lost;
	if (record->type != PERF_RECORD_SAMPLE) {
		op_tracker_follow(stream->tracker, record);
		return true;
	}
	if (record->event == OP_NONE) {
		stream->totals.unmapped++;
		return true;
	}
	thread = op_tracker_thread(stream->tracker, record->pid, record->tid);
	op_frames_collect(&stream->frames, stream->tracker, thread, record, &stream->totals);
	stream->write(stream, record, thread);
	return !ferror_unlocked(stream->out) || op_fail_errno(error, "cannot write the samples");
}
