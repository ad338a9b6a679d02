/*
 * Recovers from a loss of the records that announce processes and mappings.  What was known before
 * it may be false after, so it is dropped, and each process is read from /proc when next sampled.
 *
 * /proc tells of the present, and records of the past.  So what is read is held back until the
 * records have caught up with it, and is dropped if they show that the process changed meanwhile.
 */
#pragma once

#include "libop/record/record.h"

/* It starts out zeroed. */
struct op_resync {
	GHashTable *current; /* the pids that are known again, or will be; NULL before any loss */
	GArray *wanted;
	GHashTable *held;      /* by pid, a GArray of the records that describe it */
	GStringChunk *strings; /* of those */
	uint64_t now;	       /* the time of the latest record */
};

void op_resync_clear(struct op_resync *resync);

/* Show it every record. */
void op_resync_follow(struct op_resync *resync, const struct op_record *record);

/* Reads the processes that are wanted.  False if there are none. */
bool op_resync_read(struct op_resync *resync);

/* Call it once it has seen all records from before that reading.  Those for @sink have no bytes. */
bool op_resync_describe(struct op_resync *resync, op_record_sink *sink, void *data, GError **error);
