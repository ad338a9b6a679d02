/* A line on standard error that shows how far a long job is.  Only a terminal gets it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Start it as { .label = TEXT }.  Without a label it shows nothing. */
typedef struct op_progress {
	const char *label;
	uint32_t calls;
	int64_t due;
	bool shown;
} op_progress;

void op_progress_show(op_progress *progress, uint64_t bytes, uint64_t total);

/* Cheap enough for every record.  @total is 0 if it is unknown. */
static inline void op_progress_update(op_progress *progress, uint64_t bytes, uint64_t total)
{
	if (progress->calls++ % 1024 == 0 && progress->label)
		op_progress_show(progress, bytes, total);
}

/* Erases the line. */
void op_progress_end(op_progress *progress);
