/*
 * The code behind a mapping, and its names.  Samples are filed under a key, which an image turns
 * into the address that its symbols and debug information use.  Everything is read on first use.
 * Use an image from one thread at a time.
 */
#pragma once

#include "libop/image/cfi.h"
#include "libop/image/debuginfod.h"

enum op_key_kind {
	OP_KEYS_FILE_OFFSET, /* programs, libraries and the vdso */
	OP_KEYS_TEXT_OFFSET, /* vmlinux and modules: the distance from the start of .text */
	OP_KEYS_ADDRESS,
};

typedef struct op_image op_image;

/* Takes over @file, and returns NULL if that is.  Debug files are also sought under @root. */
op_image *op_image_new(op_elf_file *file, enum op_key_kind keys, const char *root);
/* Code with no file, whose keys are the addresses of @symbols.  Takes them over. */
op_image *op_image_from_symbols(op_symtab *symbols, const struct op_build_id *build_id);
void op_image_free(op_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_image, op_image_free)

/* Lets it ask @servers, which must outlive it, for debug files that are not on this host. */
void op_image_use_servers(op_image *image, op_debuginfod *servers);

const struct op_identity *op_image_identity(const op_image *image);

/* Where its debug files are also sought; "" if nowhere. */
const char *op_image_root(const op_image *image);

/* NULL for an image without one. */
const op_elf_file *op_image_file(const op_image *image);
/* The separate debug file, or NULL. */
const op_elf_file *op_image_debug_file(op_image *image);
/* Whichever of the two has the DWARF, or NULL. */
const op_elf_file *op_image_dwarf_file(op_image *image);
/* The file that holds what dwz took out of that, or NULL. */
const op_elf_file *op_image_shared_dwarf_file(op_image *image);

/* Its call frame information.  It must have a file. */
op_cfi *op_image_cfi(op_image *image);

/* A key that lies in no segment is its own address. */
uint64_t op_image_address(const op_image *image, uint64_t key);

/* The name lives as long as @image. */
bool op_image_find_symbol(op_image *image, uint64_t address, struct op_symbol *symbol);
/* As op_symtab_stated_size(). */
uint64_t op_image_stated_size(op_image *image, uint64_t address);

/*
 * Where the padding after a function that ends at @end stops: at the next symbol, or at @limit.
 * A gap of more than @longest bytes is no padding, and yields @end.
 */
uint64_t op_image_padded_end(op_image *image, uint64_t end, uint64_t limit, unsigned longest);

/* False if it is stripped, so that a debug file would name more. */
bool op_image_has_all_symbols(op_image *image);
