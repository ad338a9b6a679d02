/* The stack of one sample. */
#pragma once

#include "libop/convert/tracker.h"

struct op_path_node {
	uint32_t site, stack;
};

typedef struct op_frames {
	uint32_t *sites;     /* innermost first */
	uint64_t *addresses; /* of each; 0 for a marker */
	uint32_t len, capacity;
	enum op_stack_end end;	   /* unless it is whole, the last site is the marker of that */
	GPtrArray *rules;	   /* the struct op_frame_rule of each site, once it is needed */
	struct op_path_node *path; /* the stack that was added last, outermost first */
	uint32_t path_len;
} op_frames;

/*
 * Fills @frames for a sample taken in @thread.  It is left empty if the sample's own address is in
 * no mapping.  Other such addresses are left out, and counted in @totals.  A copy of the user
 * stack is unwound.  @frames starts out zeroed, and serves one tracker.
 */
void op_frames_collect(op_frames *frames, op_tracker *tracker, const struct op_thread *thread,
		       const struct op_record *sample, struct op_run_totals *totals);

/* Enters @frames in the prefix tree of @session.  OP_NONE if it is empty. */
uint32_t op_frames_add_stack(op_frames *frames, op_session *session);

void op_frames_clear(op_frames *frames);
