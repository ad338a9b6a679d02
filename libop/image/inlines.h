/* Which functions were inlined at an address, from the entries of .debug_info. */
#pragma once

#include "libop/image/line_program.h"
#include "libop/image/split_dwarf.h"

/* One copy of a function inside another. */
struct op_inline_scope {
	const char *name;   /* its linkage name if it has one; NULL if it has none at all */
	uint64_t call_file; /* in the unit's line table */
	uint32_t call_line;
};

typedef struct op_inlines op_inlines;

/* @image and its @dwarf must outlive the result. */
op_inlines *op_inlines_new(op_image *image, op_dwarf *dwarf);
void op_inlines_free(op_inlines *inlines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_inlines, op_inlines_free)

/* The unit that would be read for @skeleton, or NULL.  The caller frees it, before @inlines. */
op_dwo *op_inlines_open_dwo(op_inlines *inlines, Dwarf_Die *skeleton);

/*
 * Adds to @scopes a struct op_inline_scope for each that holds @address, the innermost first.
 * @row is that of @address in the line table, or zeros: where the linker folded several functions
 * into one, the scopes are of the one that has that line.
 * Returns NULL, or the name of a .dwo or .dwp file that is missing, damaged or of another build.
 */
const char *op_inlines_find(op_inlines *inlines, uint64_t address, struct op_line_state row,
			    GArray *scopes);
