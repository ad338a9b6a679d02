/* What the parts of the perf.data reader share. */
#pragma once

#include "libop/record/input.h"
#include "libop/record/recording.h"

/* The records that perf adds to the kernel's. */
enum {
	OP_PERF_ATTR = 64,
	OP_PERF_EVENT_TYPE,
	OP_PERF_TRACING_DATA,
	OP_PERF_BUILD_ID,
	OP_PERF_FINISHED_ROUND,
	OP_PERF_AUXTRACE_INFO = 70,
	OP_PERF_AUXTRACE,
	OP_PERF_AUXTRACE_ERROR,
	OP_PERF_EVENT_UPDATE = 78,
	OP_PERF_TIME_CONV,
	OP_PERF_FEATURE,
	OP_PERF_COMPRESSED,
	OP_PERF_FINISHED_INIT,
	OP_PERF_COMPRESSED2,
};

/* The feature sections that we read. */
enum {
	OP_FEATURE_TRACING_DATA = 1,
	OP_FEATURE_BUILD_ID,
	OP_FEATURE_HOSTNAME,
	OP_FEATURE_OSRELEASE,
	OP_FEATURE_ARCH = 6,
	OP_FEATURE_CPUDESC = 8,
	OP_FEATURE_CPUID,
	OP_FEATURE_CMDLINE = 11,
	OP_FEATURE_EVENT_DESC,
	OP_FEATURE_CLOCK_DATA = 29,
};

/* What describes a recording is held in memory whole.  A part that claims more is damaged. */
#define OP_PERF_LARGEST_PART (256u << 20)

/* Where the records of a file are. */
struct op_perf_extent {
	uint64_t start, end;
};

/* A record, split but not decoded. */
struct op_perf_frame {
	uint32_t type;
	uint16_t misc, size;
	struct op_cursor body;
};

/* Reads the header at @bytes, and makes the body all that it claims; the caller checks that. */
static inline struct op_perf_frame op_perf_frame_at(const void *bytes, bool swap)
{
	struct op_cursor cur = op_cursor_over(bytes, sizeof(struct perf_event_header), swap);
	struct op_perf_frame frame;

	frame.type = op_cursor_u32(&cur);
	frame.misc = op_cursor_u16(&cur);
	frame.size = op_cursor_u16(&cur);
	cur.size = MAX(frame.size, cur.size);
	frame.body = cur;
	return frame;
}

static inline bool op_misc_is_guest(uint16_t misc)
{
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

	return mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER;
}

static inline void op_recording_count(op_recording *recording, uint32_t type)
{
	struct op_record_count key = { .type = type };

	op_table_get(&recording->counts, &key)->count++;
}

/* perf_header.c */
bool op_perf_has_magic(op_input *input);
bool op_perf_is_stream(op_input *input);
/* Takes in all that lies outside the records.  A pipe's @input is left at the first of them. */
bool op_perf_read_header(op_recording *recording, op_input *input, struct op_perf_extent *records,
			 GError **error);

/* perf_features.c.  These yield false if what they are given is damaged. */
bool op_perf_take_feature(op_recording *recording, uint64_t feature, struct op_cursor body);
/* Takes in one of perf's own records, if it says something of the recording. */
bool op_perf_take_description(op_recording *recording, struct op_perf_frame frame);

/* perf_tracing.c: gives tracepoint events their names and formats. */
bool op_perf_take_tracing_data(op_recording *recording, struct op_cursor data);

/* perf_translate.c: turns perf's conventions into ours. */
struct op_counter_value {
	uint64_t id, tid;
	uint64_t value;
};

typedef struct op_perf_translator {
	op_recording *recording;
	op_record_sink *sink;
	void *data;
	OP_TABLE(struct op_counter_value) counters;
	uint64_t lost_in_rings, lost_by_counters;
} op_perf_translator;

void op_perf_translator_init(op_perf_translator *translator, op_recording *recording);
void op_perf_translator_clear(op_perf_translator *translator);
/* Takes note of the kernel if @record is its mapping. */
void op_perf_find_kernel(op_recording *recording, const struct op_record *record);
/* An op_record_sink whose data is the translator. */
bool op_perf_translate(const struct op_record *record, void *translator, GError **error);
bool op_perf_translator_finish(op_perf_translator *translator, GError **error);

/* perf_read.c.  Takes over the buffer of @input.  @directory holds more records, or is NULL. */
bool op_perf_reader_open(op_recording *recording, op_input *input, const char *directory,
			 GError **error);
bool op_perf_reader_replay(struct op_perf_reader *reader, op_record_sink *sink, void *data,
			   GError **error);
void op_perf_reader_free(struct op_perf_reader *reader);
