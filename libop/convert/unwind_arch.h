/* What unwinding needs to know of a kind of process.  Each architecture has an unwind_*.c. */
#pragma once

#include "libop/image/cfi.h"

/* Code that has no CFI, as far as it is known. */
struct op_bare_code {
	const char *section; /* "" if unknown */
	struct {
		char before[4], next[8];
	} bytes;	/* around the next instruction; zeros if unknown */
	bool is_return; /* it is in the middle of a call */
};

struct op_unwind_arch {
	uint16_t machine; /* EM_* */
	uint8_t word_size;
	uint8_t sp, fp, ip; /* DWARF numbers */
	uint8_t register_count;
	uint8_t sampled_as[OP_CFI_REGISTERS]; /* each register's bit in sample_regs_user */
	/* The best guess, which is mostly to follow the frame pointer.  The caller owns it. */
	struct op_frame_rule *(*guess_rule)(const struct op_unwind_arch *arch,
					    const struct op_bare_code *code);
};

/* For a sample's PERF_SAMPLE_REGS_ABI_* on this kind of host; NULL if there is no unwinder. */
const struct op_unwind_arch *op_unwind_arch(uint64_t abi);

/* The sample_regs_user to record with; 0 if there is no unwinder. */
uint64_t op_unwind_registers(void);
