/* The sections of debug information in an ELF file, which distributions compress. */
#pragma once

#include "libop/image/elf_file.h"
#include "libutil/cursor.h"

/*
 * Each @name is one like ".debug_line", and also stands for the older ".zdebug_line".  Of several
 * such sections it means the last: gcc can put each type in one of its own, before that of the
 * code.
 */
bool op_has_debug_section(const op_elf_file *file, const char *name);

/* Empty if it is missing or damaged.  The bytes live as long as @file. */
struct op_cursor op_debug_section(const op_elf_file *file, const char *name);

/*
 * Inflates the sections in @names, which ends with NULL, side by side.  From then on they are
 * plain sections to every user of @file, libdw included.
 */
void op_inflate_debug_sections(const op_elf_file *file, const char *const *names);
