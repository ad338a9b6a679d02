/* Source lines from DWARF.  Use a handle from one thread at a time. */
#pragma once

#include "libop/image/image.h"

struct op_source_line {
	const char *file; /* NULL if unknown */
	uint32_t line;
};

typedef struct op_lines op_lines;

/* NULL if @image has no debug information.  @image must outlive the handle. */
op_lines *op_lines_open(op_image *image);
void op_lines_free(op_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_lines, op_lines_free)

/* Inlined code has its own line.  The file's name lives as long as @lines. */
struct op_source_line op_lines_find(op_lines *lines, uint64_t address);
