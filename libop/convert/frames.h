/* The stack of one sample. */
#pragma once

#include "libop/convert/tracker.h"

typedef struct op_frames {
	uint32_t *sites; /* innermost first */
	uint32_t len, capacity;
} op_frames;

/*
 * Fills @frames for a sample taken in @thread.  It is left empty if the sample's own address is in
 * no mapping.  Other such addresses are left out, and counted in @totals.
 */
void op_frames_collect(op_frames *frames, op_tracker *tracker, const struct op_thread *thread,
		       const struct op_record *sample, struct op_run_totals *totals);

void op_frames_clear(op_frames *frames);
