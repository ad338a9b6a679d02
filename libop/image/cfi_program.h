/* Runs the instructions of call frame information. */
#pragma once

#include "libop/image/cfi_table.h"
#include "libop/image/frame_rule.h"

/* The rule that @entry gives for @address.  The caller owns it; NULL if @entry is damaged. */
struct op_frame_rule *op_cfi_program_run(const struct op_cfi_entry *entry, uint64_t address);
