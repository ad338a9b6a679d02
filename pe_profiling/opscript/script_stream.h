/* The samples of a recording, one by one, with their threads and named frames. */
#pragma once

#include "libop/convert/frames.h"
#include "pe_profiling/intake/recorded_code.h"
#include "pe_profiling/opscript/tracepoints.h"

/* A site, in perf's spellings. */
struct op_place {
	const char *image;
	const char *symbol; /* NULL if it has none */
	uint64_t offset;    /* from the symbol */
	uint64_t key;
	bool may_change; /* generated code can be named late */
	bool is_gap;	 /* its text only marks where a kernel name is to go */
	bool in_file;	 /* the key is an offset in a file */
	/* " symbol+0xoffset (image)", with no control characters. */
	const char *text;
	size_t text_length;
	uint32_t symbol_id;
};

typedef struct op_script_stream op_script_stream;

/* Writes the sample whose frames @stream holds. */
typedef void op_sample_writer(op_script_stream *stream, const struct op_record *sample,
			      const struct op_thread *thread);

struct op_script_stream {
	const op_recording *recording;
	op_recorded_code *code;
	op_session *session; /* holds only the places that were hit */
	op_tracker *tracker;
	op_tracepoints *tracepoints;
	op_frames frames;
	GArray *places; /* by site */
	struct op_run_totals totals;
	GString *line;
	GString *held;	   /* text with gaps, while the kernel's names are on their way; or NULL */
	size_t name_width; /* of the longest event name */
	op_sample_writer *write;
	FILE *out;
};

op_script_stream *op_script_stream_new(const op_recording *recording, op_recorded_code *code);
void op_script_stream_free(op_script_stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_script_stream, op_script_stream_free)

/* An op_record_sink whose data is the stream.  It fails once @out does. */
bool op_script_stream_take(const struct op_record *record, void *stream, GError **error);

/* Lets a writer of text run ahead of the kernel's names.  It must be ended with a flush. */
void op_script_stream_hold(op_script_stream *stream);
/* Writes @stream's line, or holds it. */
void op_script_stream_put_line(op_script_stream *stream);
/* Waits for those names, and writes what was held. */
void op_script_stream_flush(op_script_stream *stream);

/* Of one of its frames, until the next call; an unknown place if there is no such frame. */
const struct op_place *op_script_stream_place(op_script_stream *stream, uint32_t frame);

/* As perf script lays it out. */
op_sample_writer op_write_sample_text;
/* One object on a line. */
op_sample_writer op_write_sample_json;

static inline bool op_has_stacks(const struct perf_event_attr *attr)
{
	return attr->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
}

/* Makes what would break a line of text harmless, from @start on. */
void op_blank_controls(GString *text, size_t start);
