/* Symbols by address. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct op_symbol {
	const char *name; /* as stored, so mangled */
	uint64_t address, size;
};

typedef struct op_symtab op_symtab;

/*
 * Names that are added must lie in @strings, which must end in a NUL and outlive the table.  With
 * no @strings, they are copied.
 */
op_symtab *op_symtab_new(const char *strings, size_t size);
void op_symtab_free(op_symtab *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_symtab, op_symtab_free)

/*
 * Unless it is @sized, a symbol ends at the next one, and its size is only a limit.  Of symbols at
 * one address, the first of the highest @rank (31 bits) gives the name.
 */
void op_symtab_add(op_symtab *table, const struct op_symbol *symbol, bool sized, uint32_t rank);

/* Call it after the last symbol is added and before the first is looked up. */
void op_symtab_finish(op_symtab *table);

/* The innermost symbol that covers @address. */
bool op_symtab_find(const op_symtab *table, uint64_t address, struct op_symbol *symbol);
/* That of the symbol that starts at @address; 0 if there is none, or it was not sized. */
uint64_t op_symtab_stated_size(const op_symtab *table, uint64_t address);

/* Where the last symbol ends. */
uint64_t op_symtab_end(const op_symtab *table);

/* Writes a finished table to a private file, which a later process on this host can use in place.
 */
bool op_symtab_save(const op_symtab *table, int dir, const char *name);
/* NULL if @bytes are not such a table. */
op_symtab *op_symtab_load(GBytes *bytes);
