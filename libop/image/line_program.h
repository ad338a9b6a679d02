/*
 * The program in one table of .debug_line, of DWARF 2 to 5.  libdw would store and sort every row
 * of it; this runs it once, and keeps only places from which to run it again.
 */
#pragma once

#include "libop/image/dwarf_file.h"

struct op_line_header {
	unsigned version, offset_size;
	uint8_t address_step, line_range, opcode_base;
	int8_t line_base;
	const uint8_t *operand_counts; /* of the opcodes from 1 */
	struct op_cursor names, program;
};

/* A row of the table, and the place in the program that follows it. */
struct op_line_state {
	uint64_t address;
	size_t pos;
	uint32_t file, line;
};

/* Rows for code without a gap. */
struct op_line_sequence {
	struct op_span span;
	uint32_t first_mark, marks;
};

/* Steps @section over a table, or to its end.  False if that table cannot be used. */
bool op_line_header_read(struct op_cursor *section, struct op_line_header *header);

/* Adds the program's sequences to @sequences, and some of their states to @marks. */
void op_line_program_index(const struct op_line_header *header, const op_dwarf *dwarf,
			   GArray *sequences, GArray *marks);

/* The row for an @address that lies in @sequence. */
struct op_line_state op_line_program_find(const struct op_line_header *header,
					  const struct op_line_sequence *sequence,
					  const GArray *marks, uint64_t address);
