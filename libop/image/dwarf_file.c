#include "libop/image/dwarf_file.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <libdeflate.h>

/* No deflate stream grows more. */
#define MOST_INFLATION 1032

struct section {
	struct op_cursor bytes;
	void *inflated;
	bool sought;
};

struct op_dwarf {
	op_elf_file file; /* a borrowed copy; for a module, with the relocated Elf */
	Dwfl *relocator;  /* of a module, and then the owner of libdw */
	const op_elf_file *shared;
	Dwarf *libdw, *shared_libdw;
	uint64_t bias;
	struct op_span code;
	bool swap;
	struct section sections[OP_DEBUG_SECTIONS];
	GArray *units; /* of struct op_die_span; NULL until it is needed */
};

static int seek_no_debug_file(Dwfl_Module *module G_GNUC_UNUSED, void **data G_GNUC_UNUSED,
			      const char *name G_GNUC_UNUSED, Dwarf_Addr base G_GNUC_UNUSED,
			      const char *path G_GNUC_UNUSED, const char *link G_GNUC_UNUSED,
			      GElf_Word checksum G_GNUC_UNUSED, char **found G_GNUC_UNUSED)
{
	return -1;
}

/* In a module every address and offset is 0 until its sections are laid out and relocated. */
static bool relocate(op_dwarf *dwarf)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = seek_no_debug_file,
						  .section_address = dwfl_offline_section_address };
	int fd = fcntl(dwarf->file.fd, F_DUPFD_CLOEXEC, 0);
	Dwfl_Module *module;
	Dwarf_Addr bias;
	GElf_Shdr text;

	if (fd < 0)
		return false;
	dwarf->relocator = dwfl_begin(&callbacks);
	module = dwfl_report_offline(dwarf->relocator, "", dwarf->file.path, fd);
	dwarf->libdw = module ? dwfl_module_getdwarf(module, &bias) : NULL;
	dwarf->file.elf = dwarf_getelf(dwarf->libdw);
	if (!dwarf->libdw || !op_elf_find_section(&dwarf->file, ".text", &text))
		return false;
	dwarf->bias = text.sh_addr;
	return true;
}

static struct op_span find_code(Elf *elf)
{
	struct op_span code = { UINT64_MAX, 0 };
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR) {
			code.start = MIN(code.start, header.sh_addr);
			code.end = MAX(code.end, header.sh_addr + header.sh_size);
		}
	}
	return code;
}

op_dwarf *op_dwarf_open(const op_elf_file *file, const op_elf_file *shared)
{
	op_dwarf *dwarf = g_new0(op_dwarf, 1);
	GElf_Ehdr header;

	dwarf->file = *file;
	dwarf->shared = shared;
	/* Generated code is a relocatable object too, but has its addresses already. */
	if (!gelf_getehdr(file->elf, &header) ||
	    (header.e_type == ET_REL && !find_code(file->elf).start && !relocate(dwarf))) {
		op_dwarf_free(dwarf);
		return NULL;
	}
	dwarf->swap = (header.e_ident[EI_DATA] == ELFDATA2MSB) != (G_BYTE_ORDER == G_BIG_ENDIAN);
	dwarf->code = find_code(dwarf->file.elf);
	return dwarf;
}

void op_dwarf_free(op_dwarf *dwarf)
{
	for (unsigned i = 0; i < OP_DEBUG_SECTIONS; i++)
		g_free(dwarf->sections[i].inflated);
	g_clear_pointer(&dwarf->units, g_array_unref);
	if (dwarf->relocator)
		dwfl_end(dwarf->relocator);
	else
		dwarf_end(dwarf->libdw);
	dwarf_end(dwarf->shared_libdw);
	g_free(dwarf);
}

uint64_t op_dwarf_address(const op_dwarf *dwarf, uint64_t address)
{
	return address + dwarf->bias;
}

bool op_dwarf_is_code(const op_dwarf *dwarf, struct op_span span)
{
	return dwarf->code.start <= span.start && span.start < MIN(span.end, dwarf->code.end);
}

/* libdeflate takes less than half the time of zlib, which libelf would use. */
static void inflate_section(op_dwarf *dwarf, Elf_Scn *from, uint64_t size, struct section *section)
{
	size_t skipped = gelf_getclass(dwarf->file.elf) == ELFCLASS32 ? sizeof(Elf32_Chdr) :
									sizeof(Elf64_Chdr);
	const Elf_Data *data = elf_rawdata(from, NULL);
	struct libdeflate_decompressor *inflater;

	if (!data || data->d_size < skipped || size / MOST_INFLATION > data->d_size)
		return;
	section->inflated = g_try_malloc(size);
	inflater = libdeflate_alloc_decompressor();
	if (section->inflated && inflater &&
	    !libdeflate_zlib_decompress(inflater, (const char *)data->d_buf + skipped,
					data->d_size - skipped, section->inflated, size, NULL))
		section->bytes = op_cursor_over(section->inflated, size, dwarf->swap);
	libdeflate_free_decompressor(inflater);
}

static void read_section(op_dwarf *dwarf, const char *name, struct section *section)
{
	g_autofree char *old_name = g_strconcat(".z", name + 1, NULL);
	GElf_Shdr header;
	Elf_Scn *found = op_elf_find_section(&dwarf->file, name, &header);
	const Elf_Data *data;
	GElf_Chdr compression;

	if (!found) {
		found = op_elf_find_section(&dwarf->file, old_name, &header);
		elf_compress_gnu(found, 0, 0); /* fails if libdw has done it */
	} else if (gelf_getchdr(found, &compression)) {
		if (compression.ch_type == ELFCOMPRESS_ZLIB) {
			inflate_section(dwarf, found, compression.ch_size, section);
			return;
		}
		if (elf_compress(found, 0, 0) < 0)
			return;
	}
	data = elf_getdata(found, NULL);
	if (data && data->d_buf)
		section->bytes = op_cursor_over(data->d_buf, data->d_size, dwarf->swap);
}

struct op_cursor op_dwarf_section(op_dwarf *dwarf, enum op_dwarf_section which)
{
	static const char *const names[] = { ".debug_line", ".debug_line_str", ".debug_str" };
	struct section *section = &dwarf->sections[which];

	if (!section->sought)
		read_section(dwarf, names[which], section);
	section->sought = true;
	return section->bytes;
}

bool op_dwarf_units_are_compressed(const op_dwarf *dwarf)
{
	GElf_Shdr header;

	return !op_elf_find_section(&dwarf->file, ".debug_info", &header) ||
	       header.sh_flags & SHF_COMPRESSED;
}

void op_dwarf_add_spans(const op_dwarf *dwarf, Dwarf_Die *die, GArray *spans)
{
	struct op_die_span row = { .die = *die };
	Dwarf_Addr base;

	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(die, at, &base, &row.span.start, &row.span.end)) > 0;)
		if (op_dwarf_is_code(dwarf, row.span))
			g_array_append_val(spans, row);
}

/* libdw takes whatever file has the name of the one that dwz moved shared entries to. */
static bool has_foreign_common_file(Dwarf *libdw)
{
	const void *wanted, *found;
	const char *name;
	ssize_t size = libdw ? dwelf_dwarf_gnu_debugaltlink(libdw, &name, &wanted) : 0;
	Dwarf *common = size > 0 ? dwarf_getalt(libdw) : NULL;

	return common && (dwelf_elf_gnu_build_id(dwarf_getelf(common), &found) != size ||
			  memcmp(wanted, found, size) != 0);
}

static void add_aranges(op_dwarf *dwarf)
{
	Dwarf_Aranges *ranges;
	size_t count;

	if (dwarf_getaranges(dwarf->libdw, &ranges, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		struct op_die_span row = { 0 };
		Dwarf_Word size = 0;
		Dwarf_Off unit = 0;

		dwarf_getarangeinfo(dwarf_onearange(ranges, i), &row.span.start, &size, &unit);
		row.span.end = row.span.start + size;
		if (op_dwarf_is_code(dwarf, row.span) && dwarf_offdie(dwarf->libdw, unit, &row.die))
			g_array_append_val(dwarf->units, row);
	}
}

/* clang leaves out .debug_aranges, but only there can strict DWARF 2 give a unit several ranges. */
static void index_units(op_dwarf *dwarf)
{
	bool needs_aranges = false;
	Dwarf_CU *unit = NULL;
	Dwarf_Half version;
	Dwarf_Die die;

	if (!dwarf->libdw)
		dwarf->libdw = dwarf_begin_elf(dwarf->file.elf, DWARF_C_READ, NULL);
	/* By itself, libdw would not look for it in an archive. */
	if (dwarf->libdw && dwarf->shared) {
		dwarf->shared_libdw = dwarf_begin_elf(dwarf->shared->elf, DWARF_C_READ, NULL);
		dwarf_setalt(dwarf->libdw, dwarf->shared_libdw);
	}
	dwarf->units = g_array_new(false, false, sizeof(struct op_die_span));
	if (has_foreign_common_file(dwarf->libdw))
		return;
	while (!dwarf_get_units(dwarf->libdw, unit, &unit, &version, NULL, &die, NULL)) {
		if (die.addr)
			op_dwarf_add_spans(dwarf, &die, dwarf->units);
		needs_aranges |= version == 2;
	}
	if (needs_aranges)
		add_aranges(dwarf);
	op_spans_sort(dwarf->units);
}

Dwarf_Die *op_dwarf_find_unit(op_dwarf *dwarf, uint64_t address)
{
	struct op_die_span *unit;

	if (!dwarf->units)
		index_units(dwarf);
	unit = op_spans_find(dwarf->units, address);
	return unit ? &unit->die : NULL;
}
