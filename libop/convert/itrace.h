/*
 * Decodes the instruction traces of a recording in step with its records, so that each instruction
 * is read from the thread and the mappings of its moment.  Only Intel PT is known.
 */
#pragma once

#include "libop/convert/tracker.h"
#include "libop/record/recording.h"

struct op_itrace_options {
	int64_t tsc_offset;    /* added to the trace's time stamps */
	uint64_t kernel_start; /* the lowest address of the kernel; 0 for the usual one */
	const char *kcore;     /* an ELF file that has the kernel's code, or NULL */
};

/* Where instructions are missing, by cause. */
struct op_itrace_gaps {
	uint64_t overflows, missing_code, lost_data, errors;
};

typedef struct op_itrace op_itrace;

/* Adds the event `instructions` to @recording, which must have been opened with its traces. */
op_itrace *op_itrace_new(op_recording *recording, const struct op_itrace_options *options,
			 GError **error);
void op_itrace_free(op_itrace *itrace);

/*
 * Like op_recording_replay(), with a sample for each instruction among the records.  @sink must
 * keep @tracker up to date.
 */
bool op_itrace_replay(op_itrace *itrace, op_tracker *tracker, op_record_sink *sink, void *data,
		      GError **error);

struct op_itrace_gaps op_itrace_gaps(const op_itrace *itrace);
