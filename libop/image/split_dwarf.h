/* The .dwo files that hold most of the debug information of code built with -gsplit-dwarf. */
#pragma once

#include <elfutils/libdw.h>

#include "libop/image/elf_file.h"

/* The name that the skeleton @unit has for its file; NULL for any other unit. */
const char *op_dwo_name(Dwarf_Die *unit);

/*
 * Maps each such name in @file to the path that libdw would read it from.  A relative name is
 * sought beside @file, and then where it was compiled.  The caller owns the table.
 */
GHashTable *op_dwo_files(const op_elf_file *file);
