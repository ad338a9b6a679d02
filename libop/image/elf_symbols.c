#include "libop/image/elf_file.h"

/* Labels of compilers and assemblers, and ARM's and RISC-V's marks between code and data. */
static bool is_marker(const char *name)
{
	return !*name || (name[0] == '.' && name[1] == 'L') ||
	       (name[0] == '$' && name[1] && strchr("adtx", name[1])) ||
	       (name[0] == 'g' && !strcmp(name, "gcc2_compiled."));
}

static uint32_t rank_of(const GElf_Sym *symbol, const char *name)
{
	unsigned binding = GELF_ST_BIND(symbol->st_info);

	return (binding != STB_LOCAL) << 2 | (*name != '_') << 1 | (binding != STB_WEAK);
}

/* The header of each section; one that holds no code that we can place is left zero. */
static GElf_Shdr *code_sections(const op_elf_file *file, size_t *count)
{
	GElf_Shdr *headers, header;

	if (elf_getshdrnum(file->elf, count))
		*count = 0;
	headers = g_new0(GElf_Shdr, *count);
	for (size_t i = 0; i < *count; i++) {
		/* In a module all sections are at 0, and only .text stays loaded. */
		if (gelf_getshdr(elf_getscn(file->elf, i), &header) &&
		    header.sh_flags & SHF_EXECINSTR &&
		    (header.sh_addr || !g_strcmp0(op_elf_section_name(file, &header), ".text")))
			headers[i] = header;
	}
	return headers;
}

static void add_symbols(const op_elf_file *file, Elf_Data *symbols, const Elf_Data *strings,
			op_symtab *table)
{
	size_t section_count;
	g_autofree GElf_Shdr *sections = code_sections(file, &section_count);
	GElf_Ehdr header;
	bool relative = gelf_getehdr(file->elf, &header) && header.e_type == ET_REL;
	GElf_Sym raw;

	for (int i = 1; gelf_getsym(symbols, i, &raw); i++) {
		const GElf_Shdr *section;
		struct op_symbol symbol;
		uint64_t offset;

		if (raw.st_shndx >= section_count || raw.st_name >= strings->d_size ||
		    GELF_ST_TYPE(raw.st_info) == STT_SECTION)
			continue;
		section = &sections[raw.st_shndx];
		offset = raw.st_value - (relative ? 0 : section->sh_addr);
		symbol.name = (const char *)strings->d_buf + raw.st_name;
		if (offset >= section->sh_size || is_marker(symbol.name))
			continue;
		symbol.address = section->sh_addr + offset;
		symbol.size = raw.st_size ? raw.st_size : section->sh_size - offset;
		op_symtab_add(table, &symbol, raw.st_size, rank_of(&raw, symbol.name));
	}
}

op_symtab *op_elf_read_symbols(const op_elf_file *file, uint32_t section_type)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		Elf_Data *symbols, *strings;
		op_symtab *table;
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) || header.sh_type != section_type)
			continue;
		symbols = elf_getdata(section, NULL);
		strings = elf_getdata(elf_getscn(file->elf, header.sh_link), NULL);
		if (!symbols || !strings || !strings->d_buf || !strings->d_size ||
		    ((const char *)strings->d_buf)[strings->d_size - 1])
			return NULL;
		table = op_symtab_new(strings->d_buf, strings->d_size);
		add_symbols(file, symbols, strings, table);
		op_symtab_finish(table);
		return table;
	}
	return NULL;
}
