/* Opens files with libbfd, for what only it knows.  Use it from one thread at a time. */
#pragma once

#include <bfd.h>

#include "libop/image/elf_file.h"

/* NULL if libbfd cannot read @file, which must outlive the result. */
bfd *op_bfd_open(const op_elf_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bfd, bfd_close)

/* The dynamic symbols, then NULL; their number goes to @count.  The caller frees the list. */
asymbol **op_bfd_dynamic_symbols(bfd *object, long *count);

/* Variables, and the slots that the dynamic linker fills.  @debug_object may be NULL. */
op_symtab *op_bfd_data_symbols(bfd *object, bfd *debug_object);
