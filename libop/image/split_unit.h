/*
 * One unit of split DWARF, from a .dwo file, an object file or a .dwp package.  libdw knows only
 * the simplest of these, so it is shown a file with nothing but that unit's share of each section.
 */
#pragma once

#include <elfutils/libdw.h>

#include "libop/image/elf_file.h"

struct op_split_unit {
	Dwarf_Die die;
	Dwarf_Half version;
	uint8_t address_size, offset_size;
	struct op_cursor lists; /* its share of .debug_rnglists.dwo */

	op_elf_file *view;
	Dwarf *libdw;
};

/* False, with nothing to close, if @file has no unit with @id.  @file must outlive @unit. */
bool op_split_unit_open(struct op_split_unit *unit, const op_elf_file *file, uint64_t id);
void op_split_unit_close(struct op_split_unit *unit);
