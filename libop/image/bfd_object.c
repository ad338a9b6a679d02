#include "libop/image/bfd_object.h"

#include <unistd.h>

static void *open_stream(bfd *object G_GNUC_UNUSED, void *file)
{
	return file;
}

static file_ptr read_stream(bfd *object G_GNUC_UNUSED, void *stream, void *buffer, file_ptr size,
			    file_ptr offset)
{
	const op_elf_file *file = stream;
	size_t length;

	if (!file->memory)
		return pread(file->fd, buffer, size, offset);
	elf_rawfile(file->elf, &length);
	if ((uint64_t)offset >= length)
		return 0;
	length = MIN(length - offset, (uint64_t)size);
	memcpy(buffer, (char *)file->memory + offset, length);
	return (file_ptr)length;
}

/* libbfd believes no table to be larger than the file. */
static int stat_stream(bfd *object G_GNUC_UNUSED, void *stream, struct stat *status)
{
	const op_elf_file *file = stream;
	size_t size;

	*status = file->status;
	if (file->memory && elf_rawfile(file->elf, &size))
		status->st_size = (off_t)size;
	return 0;
}

/* A duplicate of the descriptor would share its position with every other one. */
bfd *op_bfd_open(const op_elf_file *file)
{
	g_autoptr(bfd) object = NULL;

	bfd_init();
	object = bfd_openr_iovec(file->path, NULL, open_stream, (void *)file, read_stream, NULL,
				 stat_stream);
	return object && bfd_check_format(object, bfd_object) ? g_steal_pointer(&object) : NULL;
}

asymbol **op_bfd_dynamic_symbols(bfd *object, long *count)
{
	long room = bfd_get_dynamic_symtab_upper_bound(object);
	asymbol **symbols = room > 0 ? g_malloc(room) : NULL;

	*count = symbols ? bfd_canonicalize_dynamic_symtab(object, symbols) : 0;
	return symbols;
}

/* Returns whether there were any. */
static bool add_variables(asymbol **symbols, long count, op_symtab *table)
{
	for (long i = 0; i < count; i++) {
		const asection *section = symbols[i]->section;
		struct op_symbol symbol = { symbols[i]->name, bfd_asymbol_value(symbols[i]),
					    bfd_section_size(section) - symbols[i]->value };

		if (symbols[i]->flags & BSF_OBJECT && section->flags & SEC_ALLOC &&
		    symbols[i]->value < bfd_section_size(section))
			op_symtab_add(table, &symbol, false, *symbol.name != '_');
	}
	return count > 0;
}

static bool add_all_variables(bfd *object, op_symtab *table)
{
	long room = object ? bfd_get_symtab_upper_bound(object) : 0;
	g_autofree asymbol **symbols = room > 0 ? g_malloc(room) : NULL;

	return symbols && add_variables(symbols, bfd_canonicalize_symtab(object, symbols), table);
}

static void add_slots(bfd *object, asymbol **dynamic, op_symtab *table)
{
	long room = dynamic ? bfd_get_dynamic_reloc_upper_bound(object) : 0;
	g_autofree arelent **slots = room > 0 ? g_malloc(room) : NULL;
	long count = slots ? bfd_canonicalize_dynamic_reloc(object, slots, dynamic) : 0;

	for (long i = 0; i < count; i++) {
		asymbol *target = slots[i]->sym_ptr_ptr ? *slots[i]->sym_ptr_ptr : NULL;
		g_autofree char *name = NULL;
		const char *version;
		bool hidden;

		if (!target || !bfd_is_und_section(target->section))
			continue;
		version = bfd_get_symbol_version_string(object, target, false, (void *)&hidden);
		name = g_strconcat(target->name, version && *version ? "@" : NULL, version, NULL);
		op_symtab_add(table,
			      &(struct op_symbol){ name, slots[i]->address,
						   bfd_arch_bits_per_address(object) / 8 },
			      true, 0);
	}
}

op_symtab *op_bfd_data_symbols(bfd *object, bfd *debug_object)
{
	op_symtab *table = op_symtab_new(NULL, 0);
	long count;
	g_autofree asymbol **dynamic = op_bfd_dynamic_symbols(object, &count);

	if (!add_all_variables(object, table) && !add_all_variables(debug_object, table))
		add_variables(dynamic, count, table);
	add_slots(object, dynamic, table);
	op_symtab_finish(table);
	return table;
}
