/* Finds the files on this host that hold what was stripped out of a binary. */
#pragma once

#include "libop/image/elf_file.h"

/* The separate debug file of @file, sought under @root (or NULL) and on this host; or NULL. */
op_elf_file *op_elf_find_debug_file(const op_elf_file *file, const char *root);

/* Likewise, the file into which dwz moved the DWARF that @file shares with others. */
op_elf_file *op_elf_find_shared_dwarf(const op_elf_file *file, const char *root);

/* Returns the path, perhaps a relative one, that @file gives for that.  @id is empty if none. */
const char *op_elf_shared_dwarf_link(const op_elf_file *file, struct op_build_id *id);

/* Where under @root, which may be "", a file is sought by its build id.  The caller frees it. */
char *op_debug_path_by_id(const char *root, const struct op_build_id *build_id);
