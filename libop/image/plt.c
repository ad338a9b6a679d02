/* libbfd knows the layout of every linker's PLT on every architecture. */
#include "libop/image/bfd_object.h"

/* An entry for an indirect function is called "*ABS*+0xRESOLVER@plt"; the resolver has the name. */
static char *entry_name(const char *name, const op_symtab *functions)
{
	static const char indirect[] = "*ABS*+";
	struct op_symbol resolver;

	if (functions && g_str_has_prefix(name, indirect) &&
	    op_symtab_find(functions, g_ascii_strtoull(name + strlen(indirect), NULL, 16),
			   &resolver))
		return g_strconcat(resolver.name, "@plt", NULL);
	return g_strdup(name);
}

static void add_entries(bfd *object, const op_symtab *functions, op_symtab *table)
{
	long dynamic_count;
	g_autofree asymbol **dynamic = op_bfd_dynamic_symbols(object, &dynamic_count);
	asymbol *entries = NULL;
	long count = bfd_get_synthetic_symtab(object, 0, NULL, dynamic_count, dynamic, &entries);

	for (long i = 0; i < count; i++) {
		g_autofree char *name = entry_name(entries[i].name, functions);
		struct op_symbol symbol = {
			name,
			bfd_asymbol_value(&entries[i]),
			bfd_section_size(entries[i].section) - entries[i].value,
		};

		op_symtab_add(table, &symbol, false, 0);
	}
	free(entries);
}

op_symtab *op_elf_read_plt(const op_elf_file *file, const op_symtab *functions)
{
	op_symtab *table = op_symtab_new(NULL, 0);
	g_autoptr(bfd) object = op_bfd_open(file);

	if (object)
		add_entries(object, functions, table);
	op_symtab_finish(table);
	return table;
}
