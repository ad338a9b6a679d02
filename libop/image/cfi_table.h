/* Finds the entry for an address in .eh_frame or .debug_frame. */
#pragma once

#include "libop/image/elf_file.h"
#include "libop/image/spans.h"

typedef struct op_cfi_table op_cfi_table;

/* An FDE, with what it takes from its CIE.  It borrows from its table. */
struct op_cfi_entry {
	struct op_span span;
	struct op_cursor common_program, program;
	uint64_t code_step, return_register;
	int64_t data_step;
	bool is_signal;
	const op_cfi_table *table;
	uint8_t address_encoding;
};

/* Each is NULL if @file, which must outlive it, has no such table. */
op_cfi_table *op_cfi_table_eh_frame(const op_elf_file *file);
op_cfi_table *op_cfi_table_debug_frame(const op_elf_file *file);
void op_cfi_table_free(op_cfi_table *table);

/* False if no entry covers @address, or the one that does is damaged. */
bool op_cfi_table_find(op_cfi_table *table, uint64_t address, struct op_cfi_entry *entry);

/* Reads an address from @program, which is one of @entry's. */
uint64_t op_cfi_entry_read_address(const struct op_cfi_entry *entry, struct op_cursor *program);
