/* The call frame information of one binary. */
#pragma once

#include "libop/image/elf_file.h"
#include "libop/image/frame_rule.h"

typedef struct op_cfi op_cfi;
typedef const op_elf_file *op_debug_file_finder(void *data);

/* The debug file is asked for only when @file has no rule.  Both must outlive the result. */
op_cfi *op_cfi_new(const op_elf_file *file, op_debug_file_finder *find_debug_file, void *data);
void op_cfi_free(op_cfi *cfi);

/* From .eh_frame, or else .debug_frame.  The caller owns it; NULL if neither covers @address. */
struct op_frame_rule *op_cfi_rule(op_cfi *cfi, uint64_t address);
