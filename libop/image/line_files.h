/* The source files that one table of .debug_line names. */
#pragma once

#include "libop/image/line_program.h"

struct op_line_file {
	const char *name;   /* NULL if there is no such file */
	const uint8_t *md5; /* or NULL */
	uint64_t directory;
	char *path;
};

typedef struct op_line_files op_line_files;

/* @unit_directory, which may be NULL, is where the compiler ran.  DWARF 5 has it in the table. */
op_line_files *op_line_files_read(const struct op_line_header *header, op_dwarf *dwarf,
				  const char *unit_directory);
void op_line_files_free(op_line_files *files);

/* The file with the number @index, with its whole path; or NULL. */
const struct op_line_file *op_line_files_get(op_line_files *files, uint64_t index);
