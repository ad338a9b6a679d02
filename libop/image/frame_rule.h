/* How to get from the registers at an address to those of its caller. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Registers go by their DWARF numbers.  Higher ones never take part in finding a caller. */
#define OP_CFI_REGISTERS 17
/* A further register, for the canonical frame address: the stack pointer before the call. */
#define OP_CFI_CFA OP_CFI_REGISTERS
/* And one that stands for all those higher ones.  Its value is never known. */
#define OP_CFI_OTHER (OP_CFI_CFA + 1)

static inline uint8_t op_cfi_register(uint64_t dwarf_number)
{
	return dwarf_number < OP_CFI_REGISTERS ? dwarf_number : OP_CFI_OTHER;
}

/* Where the value of the register @target is: at @base + @offset, or where @expression says. */
struct op_cfi_place {
	uint8_t target, base;
	bool in_memory; /* else the place is the value itself */
	uint32_t expression_size;
	int64_t offset;
	const uint8_t *expression; /* DWARF's bytes, or NULL */
};

struct op_frame_rule {
	bool is_outermost;
	bool is_signal;	 /* its caller was interrupted, and made no call */
	bool is_guessed; /* the code has no CFI */
	uint8_t return_register;
	uint8_t count;
	/* The CFA first.  Registers that are not listed keep their values. */
	struct op_cfi_place places[];
};

/* A copy of @head, its @places and their expressions, in one block that the caller g_free()s. */
struct op_frame_rule *op_frame_rule_new(const struct op_frame_rule *head,
					const struct op_cfi_place *places);
