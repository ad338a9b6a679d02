/*
 * The kernel copies a first thread's stack up to the end of its memory.  Above the outermost frame
 * lie a random gap, the arguments and the environment, which are mostly larger than all frames.
 */
#pragma once

#include "libop/record/record.h"

#define OP_STACK_TOPS 256

/* Starts as zeros. */
typedef struct op_stack_tops {
	struct op_stack_top {
		uint32_t pid, samples;
		uint64_t address, since; /* no frame lies above it, from that time on; or 0 */
	} by_pid[OP_STACK_TOPS];
} op_stack_tops;

/* Takes live records in time order, and cuts from a sample's stack what can be no frame. */
void op_stack_tops_trim(op_stack_tops *tops, struct op_record *record);
