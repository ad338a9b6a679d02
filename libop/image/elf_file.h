/* One open ELF file. */
#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "libop/image/symtab.h"
#include "libutil/cursor.h"
#include "libutil/identity.h"

enum op_elf_access {
	OP_ELF_MAP,  /* fastest, but the process dies if the file is truncated meanwhile */
	OP_ELF_COPY, /* for those who hold a file for long */
};

/* The kinds of program that one kernel can run, each with a vdso of its own. */
enum op_abi {
	OP_ABI_64,
	OP_ABI_32,
	OP_ABI_32_ON_64, /* 64-bit instructions with 32-bit pointers: x32 */
	OP_ABIS,
};

#define OP_ABI_NATIVE (sizeof(void *) == sizeof(uint64_t) ? OP_ABI_64 : OP_ABI_32)

typedef struct op_elf_file {
	Elf *elf;
	char *path;
	int fd; /* -1 for one in memory */
	enum op_elf_access access;
	struct stat status; /* when it was opened */
	struct op_identity identity;
	void *memory;
	Elf_Data *copy;	     /* of all of it, once op_elf_contents() has needed one */
	GPtrArray *inflated; /* the bytes of sections that were compressed */
} op_elf_file;

/* Takes over @fd, even on failure.  @path is where its debug file is sought from. */
op_elf_file *op_elf_file_adopt(int fd, const char *path, enum op_elf_access access, GError **error);
op_elf_file *op_elf_file_open(const char *path, enum op_elf_access access, GError **error);
/* Takes over the g_malloc()ed @memory.  NULL if it is not ELF. */
op_elf_file *op_elf_file_from_memory(void *memory, size_t size, const char *name);
void op_elf_file_free(op_elf_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_elf_file, op_elf_file_free)

/* False once the file has been overwritten in place, after which nothing read from it is true. */
bool op_elf_file_unchanged(const op_elf_file *file);

enum op_abi op_elf_abi(const op_elf_file *file);

/* All of the file, for as long as it is open; NULL if that cannot be read. */
const char *op_elf_contents(const op_elf_file *file, size_t *size);

/* Over @data, which is of @file or NULL, in the file's byte order. */
struct op_cursor op_elf_bytes(const op_elf_file *file, const Elf_Data *data);

/* NULL if there is none. */
const char *op_elf_section_name(const op_elf_file *file, const GElf_Shdr *header);
Elf_Scn *op_elf_find_section(const op_elf_file *file, const char *name, GElf_Shdr *header);
/* The name of the section whose code is at @address. */
const char *op_elf_code_section(const op_elf_file *file, uint64_t address, GElf_Shdr *header);
/* That code, of which *@size bytes are left in its section; NULL if the file has none there. */
const void *op_elf_code(const op_elf_file *file, uint64_t address, size_t *size);

/* The code symbols in SHT_SYMTAB or SHT_DYNSYM, borrowing from @file; NULL if it has none. */
op_symtab *op_elf_read_symbols(const op_elf_file *file, uint32_t section_type);

/* `name@plt` for each entry of the procedure linkage tables. */
op_symtab *op_elf_read_plt(const op_elf_file *file, const op_symtab *functions);

/* The functions that those of a vdso only jump to, under their names; NULL for other files. */
op_symtab *op_elf_read_vdso_bodies(const op_elf_file *file, const op_symtab *functions);

/* The MiniDebugInfo in @file, with the functions that it does not export; or NULL. */
op_elf_file *op_elf_read_mini_debug(const op_elf_file *file);
