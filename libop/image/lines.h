/* Source lines and inlined functions, from DWARF.  Use a handle from one thread at a time. */
#pragma once

#include "libop/image/image.h"

#define OP_MD5_SIZE 16

struct op_source_line {
	const char *file; /* NULL if unknown */
	uint32_t line;
	/* The OP_MD5_SIZE bytes of the file's sum when it was compiled; NULL if it was not kept. */
	const uint8_t *md5;
};

struct op_inlined_call {
	const char *name; /* of the function that was inlined; mangled, if the compiler kept that */
	struct op_source_line site;
};

typedef struct op_lines op_lines;

/*
 * NULL if @image has no debug information.  @image must outlive the handle, and all that is found
 * through the handle lives as long as it.
 */
op_lines *op_lines_open(op_image *image);
void op_lines_free(op_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_lines, op_lines_free)

/* Does the slow part of the first search, so that several handles can at once.  It is optional. */
void op_lines_get_ready(op_lines *lines, bool for_inlined);

/* Inlined code has its own line. */
struct op_source_line op_lines_find(op_lines *lines, uint64_t address);

/*
 * Fills @calls with the struct op_inlined_call that led to @address, the innermost first.  Returns
 * NULL, or the name of the .dwo or .dwp file that would tell but cannot be read in full.
 */
const char *op_lines_find_inlined(op_lines *lines, uint64_t address, GArray *calls);
