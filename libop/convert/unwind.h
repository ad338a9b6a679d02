/* Steps from frame to frame through the registers and the copy of the stack in one sample. */
#pragma once

#include "libop/convert/unwind_arch.h"
#include "libop/record/record.h"
#include "libop/session/session.h"

typedef struct op_unwinder {
	const struct op_unwind_arch *arch;
	uint64_t registers[OP_CFI_REGISTERS + 1];
	uint32_t known; /* a bit for each register */
	struct op_cursor stack;
	uint64_t stack_start;
	bool stack_is_cut;     /* the copy is as long as it may be */
	bool is_return;	       /* this frame is in the middle of a call */
	bool came_by_guess;    /* no CFI led to it */
	enum op_stack_end end; /* why the last step failed */
} op_unwinder;

/* Where the copy of the stack in @sample begins; 0 if that is unknown. */
uint64_t op_sampled_stack_pointer(const struct op_sample *sample);

/* Starts at the innermost user frame.  False if @sample has none that can be unwound. */
bool op_unwinder_start(op_unwinder *unwinder, const struct op_sample *sample);

static inline uint64_t op_unwinder_address(const op_unwinder *unwinder)
{
	return unwinder->registers[unwinder->arch->ip];
}

/* The rule for this frame, which is at @key in @image (or NULL).  The caller owns it. */
struct op_frame_rule *op_unwinder_find_rule(const op_unwinder *unwinder, op_image *image,
					    uint64_t key);

/* Moves to the caller.  If there is none, or it cannot be found, sets .end and returns false. */
bool op_unwinder_step(op_unwinder *unwinder, const struct op_frame_rule *rule);
