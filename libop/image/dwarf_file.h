/*
 * The DWARF of one file.  libdw inflates every compressed section when it starts, so it is started
 * only when a unit is asked for; sections can be had singly, without it.
 */
#pragma once

#include <elfutils/libdw.h>

#include "libop/image/elf_file.h"
#include "libop/image/spans.h"
#include "libutil/cursor.h"

typedef struct op_dwarf op_dwarf;

enum op_dwarf_section {
	OP_DEBUG_LINE,
	OP_DEBUG_LINE_STR,
	OP_DEBUG_STR,
	OP_DEBUG_ADDR,
	OP_DEBUG_RANGES,
	OP_DEBUG_RNGLISTS,
	OP_DEBUG_ARANGES,
	OP_DEBUG_SECTIONS,
};

/*
 * @file, and @shared, which is its dwz file or NULL, must outlive the result.  That is NULL if a
 * module cannot be relocated.
 */
op_dwarf *op_dwarf_open(const op_elf_file *file, const op_elf_file *shared);
void op_dwarf_free(op_dwarf *dwarf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_dwarf, op_dwarf_free)

/* What DWARF calls the image's @address.  They differ in a kernel module. */
uint64_t op_dwarf_address(const op_dwarf *dwarf, uint64_t address);

/* False for the place holders that linkers leave of discarded code, which can overlap real code. */
bool op_dwarf_is_code(const op_dwarf *dwarf, struct op_span span);

/* Empty if it is missing or damaged.  The bytes live as long as @dwarf. */
struct op_cursor op_dwarf_section(op_dwarf *dwarf, enum op_dwarf_section section);

/* Lists the units, once.  op_dwarf_find_unit() calls it. */
void op_dwarf_read_units(op_dwarf *dwarf);
/* Whether that is still to be done, and has to inflate them all. */
bool op_dwarf_units_are_compressed(const op_dwarf *dwarf);

/* Steps from *@unit, whose address is NULL at first, to the next.  False after the last. */
bool op_dwarf_next_unit(op_dwarf *dwarf, Dwarf_Die *unit);

/* The unit with the code at @address; in split DWARF, its skeleton.  NULL if there is none. */
Dwarf_Die *op_dwarf_find_unit(op_dwarf *dwarf, uint64_t address);

struct op_die_span {
	struct op_span span;
	Dwarf_Die die;
};

/* Adds to @spans a struct op_die_span for each piece of code that @die has. */
void op_dwarf_add_spans(const op_dwarf *dwarf, Dwarf_Die *die, GArray *spans);
