/*
 * A recording of any kind: an operf.data, ours or OProfile's, or a perf.data in file, directory or
 * pipe form.  All yield their records as operf's own rings would.
 */
#pragma once

#include "libop/record/opfile.h"

enum op_recording_kind {
	OP_RECORDING_OPERF,
	OP_RECORDING_OPROFILE, /* names no events */
	OP_RECORDING_PERF,
};

/* The kernel that was recorded.  What the recording does not say is NULL or 0. */
struct op_recorded_kernel {
	struct op_build_id build_id;
	char *first_symbol; /* the one at @start */
	uint64_t start, size;
	uint32_t long_size;
};

/* Turns time stamp counter values into record times.  @multiplier is 0 if that is not known. */
struct op_tsc_conversion {
	uint64_t shift, multiplier, zero;
};

/* A piece of a hardware trace, such as Intel PT's. */
struct op_trace_piece {
	uint64_t file_offset, size;
	uint64_t trace_offset; /* of its first byte, among all that its buffer has held */
	uint32_t buffer, tid, cpu;
};

struct op_record_count {
	uint64_t type;
	uint64_t count;
};

typedef struct op_recording {
	enum op_recording_kind kind;
	op_layout *layout; /* a pipe may add events later */
	struct op_recording_info info;
	struct op_recorded_kernel kernel;
	char *cpu_name, *cpuid, *architecture; /* NULL if unknown */
	GHashTable *build_ids;		       /* struct op_build_id by path */
	GHashTable *module_files;	       /* paths by name */
	int64_t written;		       /* nanoseconds since the epoch; a pipe's is never */
	int64_t created;		       /* the same; a pipe's is now */
	bool timed;			       /* else records come in the order of the file */
	struct op_tsc_conversion tsc;
	GBytes *trace_info; /* the body of perf's AUXTRACE_INFO record, or NULL */
	int fd;
	uint64_t size; /* 0 for a pipe */

	/* These follow the replay. */
	uint64_t position;
	uint64_t first_time, last_time;
	OP_TABLE(struct op_record_count) counts;
	uint64_t trace_errors; /* that an earlier decoder left in the file */
	bool truncated;

	char *name;
	op_opfile *opfile;
	struct op_perf_reader *perf;
} op_recording;

/*
 * Reads what @path says of itself; "-" is standard input.  A pipe is copied to a temporary file if
 * its contents cannot be read as a stream, or if it is wanted @with_traces.  Errors name the file.
 */
op_recording *op_recording_open(const char *path, bool with_traces, GError **error);
void op_recording_free(op_recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_recording, op_recording_free)

/*
 * Gives @sink every whole record of the kernel's, in time order, once.  Mappings carry the build
 * ids that are known, each counter of a group read that moved is a sample of its own, and a loss
 * that was reported twice comes once.  A damaged record is an error that gives its offset.
 */
bool op_recording_replay(op_recording *recording, op_record_sink *sink, void *data, GError **error);

/* A GArray of struct op_trace_piece, in file order.  It must have been opened @with_traces. */
GArray *op_recording_traces(const op_recording *recording);

/* perf's name for a type of record, such as "MMAP2"; NULL if we do not know it. */
const char *op_record_type_name(uint32_t type);
