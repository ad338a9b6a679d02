/* A profile by source file and line. */
#pragma once

#include "libop/profile/symbol_rows.h"

struct op_line_row {
	uint64_t line;			/* 0 for code that the compiler gave none */
	const struct op_amount *counts; /* one for each class */
	uint32_t tally_id;
};

struct op_source_file {
	const char *path;		/* as the debug information has it */
	const struct op_amount *counts; /* one for each class */
	GArray *lines;			/* of struct op_line_row, by line */
	GPtrArray *symbols;   /* the struct op_symbol_row that begin in it, by line and address */
	GPtrArray *witnesses; /* a struct op_site in it for each image that has any */
	uint32_t tally_id;
};

typedef struct op_source_files {
	GPtrArray *files; /* of struct op_source_file, most samples first */
	op_symbol_rows *symbols;
	op_tally tally;
} op_source_files;

/* Every file that has samples. */
op_source_files *op_source_files_new(op_profile *profile);
void op_source_files_free(op_source_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_source_files, op_source_files_free)
