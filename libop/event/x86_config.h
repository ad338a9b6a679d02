/* Where x86 keeps an event's code and unit mask in a raw config.  Any host may need to know. */
#pragma once

#include "libop/event/event_table.h"

/* A unit mask's flags sit where the hardware has them. */
#define OP_X86_FLAGS (OP_MASK_EDGE | OP_MASK_ANY | OP_MASK_INVERT | 0xffU << OP_MASK_CMASK_SHIFT)

/* Only AMD has codes above 0xff. */
static inline uint64_t op_x86_config(uint32_t code, uint32_t value, uint32_t extra)
{
	return (code & 0xff) | (value & 0xff) << 8 | (extra & OP_X86_FLAGS) |
	       (uint64_t)(code & 0xf00) << 24;
}

static inline uint32_t op_x86_code(uint64_t config)
{
	return (config & 0xff) | (config >> 24 & 0xf00);
}
