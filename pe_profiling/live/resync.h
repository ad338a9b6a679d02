/*
 * Recovers from a loss of the records that announce processes and mappings.  What was known before
 * it may be false after, so it is dropped, and each process is read from /proc when next sampled.
 */
#pragma once

#include "libop/record/record.h"

/* It starts out zeroed. */
struct op_resync {
	GHashTable *current; /* the pids that are known again, or will be; NULL before any loss */
	GArray *wanted;
};

void op_resync_clear(struct op_resync *resync);

/* Show it every record. */
void op_resync_follow(struct op_resync *resync, const struct op_record *record);

/* Call it when the records have caught up with the present.  Those for @sink have no bytes. */
bool op_resync_describe(struct op_resync *resync, op_record_sink *sink, void *data, GError **error);
