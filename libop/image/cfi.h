/* Call frame information: how to get from the registers at an address to those of its caller. */
#pragma once

#include <elfutils/libdw.h>

#include "libop/image/elf_file.h"

/* Registers go by their DWARF numbers.  Higher ones never take part in finding a caller. */
#define OP_CFI_REGISTERS 17
/* A further register, for the canonical frame address: the stack pointer before the call. */
#define OP_CFI_CFA OP_CFI_REGISTERS

/* Where the value of the register @target is: at @base + @offset, or where @expression says. */
struct op_cfi_place {
	uint8_t target, base;
	bool in_memory; /* else the place is the value itself */
	uint32_t expression_length;
	int64_t offset;
	Dwarf_Op *expression;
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

/* A copy of @head that takes over its @places. */
struct op_frame_rule *op_frame_rule_new(const struct op_frame_rule *head,
					const struct op_cfi_place *places);
/* It takes NULL too. */
void op_frame_rule_free(struct op_frame_rule *rule);

typedef struct op_cfi op_cfi;
typedef const op_elf_file *op_debug_file_finder(void *data);

/* The debug file is asked for only when @file has no rule.  Both must outlive the result. */
op_cfi *op_cfi_new(const op_elf_file *file, op_debug_file_finder *find_debug_file, void *data);
void op_cfi_free(op_cfi *cfi);

/* From .eh_frame, or else .debug_frame.  The caller owns it; NULL if neither covers @address. */
struct op_frame_rule *op_cfi_rule(op_cfi *cfi, uint64_t address);
