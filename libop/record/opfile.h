/* operf.data, the raw recording: OProfile's OP_file_header layout.  See doc/formats.md. */
#pragma once

#include "libop/record/record.h"

#define OP_FILE_MAGIC "OPFILE\0"

/* What a recording says of itself.  Ours store it; in OProfile's it is all NULL and 0. */
struct op_recording_info {
	char *command, *host, *kernel_release;
	struct op_build_id kernel_build_id;
	int64_t started;      /* nanoseconds since the epoch */
	int64_t clock_origin; /* the same, of record time 0 */
	uint32_t cpu_type;
	double mhz;
	bool separate_thread, separate_cpu;
};

void op_recording_info_clear(struct op_recording_info *info);

typedef struct op_opfile_writer op_opfile_writer;

/* Starts a recording in the empty file @fd, which stays the caller's. */
op_opfile_writer *op_opfile_writer_new(int fd, const op_layout *layout,
				       const struct op_recording_info *info);
/* An op_record_sink whose data is the writer. */
bool op_opfile_write(const struct op_record *record, void *writer, GError **error);
/* After each flush the file is complete. */
bool op_opfile_flush(op_opfile_writer *writer, GError **error);
void op_opfile_writer_free(op_opfile_writer *writer);

typedef struct op_opfile {
	op_layout *layout;
	struct op_recording_info info;
	bool truncated; /* a replay ended in the middle of a record */
	int fd;
	uint64_t first_record;
} op_opfile;

/* Reads the header of the recording in @fd, which stays the caller's. */
op_opfile *op_opfile_open(int fd, GError **error);
/* Gives every whole record to @sink, in file order.  It may be called again. */
bool op_opfile_replay(op_opfile *file, op_record_sink *sink, void *data, GError **error);
void op_opfile_free(op_opfile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_opfile, op_opfile_free)
