#include "libop/image/split_dwarf.h"

#include <dwarf.h>
#include <stdlib.h>

static const char *string_of(Dwarf_Die *unit, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(unit, name, &attribute));
}

const char *op_dwo_name(Dwarf_Die *unit)
{
	const char *name = string_of(unit, DW_AT_dwo_name);

	return name ? name : string_of(unit, DW_AT_GNU_dwo_name);
}

static char *locate(Dwarf_Die *unit, const char *name, const char *beside)
{
	const char *compiled_in = string_of(unit, DW_AT_comp_dir);
	g_autofree char *near = g_canonicalize_filename(name, beside);
	g_autofree char *directory = NULL;

	if (!compiled_in || g_file_test(near, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&near);
	directory = g_canonicalize_filename(compiled_in, beside);
	return g_canonicalize_filename(name, directory);
}

GHashTable *op_dwo_files(const op_elf_file *file)
{
	GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autofree char *real = realpath(file->path, NULL);
	g_autofree char *beside = real ? g_path_get_dirname(real) : NULL;
	Dwarf_CU *unit = NULL;
	GElf_Shdr header;
	Dwarf_Die die;
	Dwarf *libdw;

	/* Every skeleton needs this section, and starting libdw can be slow. */
	if (!real || !op_elf_find_section(file, ".debug_addr", &header))
		return files;
	libdw = dwarf_begin(file->fd, DWARF_C_READ);
	while (!dwarf_get_units(libdw, unit, &unit, NULL, NULL, &die, NULL)) {
		const char *name = die.addr ? op_dwo_name(&die) : NULL;

		if (name)
			g_hash_table_insert(files, g_strdup(name), locate(&die, name, beside));
	}
	dwarf_end(libdw);
	return files;
}
