/* libbfd knows the layout of every linker's PLT on every architecture. */
#include <bfd.h>
#include <fcntl.h>

#include "libop/image/elf_file.h"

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
	long room = bfd_get_dynamic_symtab_upper_bound(object);
	g_autofree asymbol **dynamic = room > 0 ? g_malloc(room) : NULL;
	long dynamic_count = dynamic ? bfd_canonicalize_dynamic_symtab(object, dynamic) : 0;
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
	int fd = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
	bfd *object;

	bfd_init();
	object = fd < 0 ? NULL : bfd_fdopenr(file->path, NULL, fd);
	if (object) {
		if (bfd_check_format(object, bfd_object))
			add_entries(object, functions, table);
		bfd_close(object);
	}
	op_symtab_finish(table);
	return table;
}
