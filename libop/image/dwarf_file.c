#include "libop/image/dwarf_file.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>

#include "libop/image/debug_section.h"

struct op_dwarf {
	op_elf_file file; /* a borrowed copy; for a module, with the relocated Elf */
	Dwfl *relocator;  /* of a module, and then the owner of libdw */
	const op_elf_file *shared;
	Dwarf *libdw, *shared_libdw;
	uint64_t bias;
	struct op_span code;
	struct op_cursor sections[OP_DEBUG_SECTIONS]; /* without data until they are needed */
	GArray *units;	 /* of struct op_die_span; NULL until it is needed */
	GArray *aranges; /* likewise, from .debug_aranges */
	bool has_old_units;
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
	dwarf->code = find_code(dwarf->file.elf);
	return dwarf;
}

void op_dwarf_free(op_dwarf *dwarf)
{
	g_clear_pointer(&dwarf->units, g_array_unref);
	g_clear_pointer(&dwarf->aranges, g_array_unref);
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

struct op_cursor op_dwarf_section(op_dwarf *dwarf, enum op_dwarf_section which)
{
	static const char *const names[] = { ".debug_line",   ".debug_line_str", ".debug_str",
					     ".debug_addr",   ".debug_ranges",	 ".debug_rnglists",
					     ".debug_aranges" };

	if (!dwarf->sections[which].data)
		dwarf->sections[which] = op_debug_section(&dwarf->file, names[which]);
	return dwarf->sections[which];
}

bool op_dwarf_units_are_compressed(const op_dwarf *dwarf)
{
	GElf_Shdr header;

	return !dwarf->units && (!op_elf_find_section(&dwarf->file, ".debug_info", &header) ||
				 header.sh_flags & SHF_COMPRESSED);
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

static bool unit_at(const op_dwarf *dwarf, uint64_t offset, Dwarf_Die *unit)
{
	size_t header_size;
	Dwarf_Off next;

	return !dwarf_nextcu(dwarf->libdw, offset, &next, &header_size, NULL, NULL, NULL) &&
	       dwarf_offdie(dwarf->libdw, offset + header_size, unit);
}

/* Steps @section over the ranges of one unit.  libdw would stop at the first pair of zeros. */
static void add_aranges(op_dwarf *dwarf, struct op_cursor *section)
{
	size_t start = section->pos, pair_size;
	uint64_t length = op_cursor_u32(section);
	unsigned offset_size = length == UINT32_MAX ? 8 : 4;
	struct op_cursor set =
		op_cursor_slice(section, offset_size == 8 ? op_cursor_u64(section) : length, 1);
	struct op_die_span row;

	op_cursor_u16(&set); /* version */
	if (!unit_at(dwarf, op_cursor_sized(&set, offset_size), &row.die))
		return;
	pair_size = op_cursor_u8(&set) == 8 ? 16 : 8;
	op_cursor_u8(&set); /* the size of segment selectors */
	op_cursor_take(&set, -(section->pos - op_cursor_left(&set) - start) % pair_size);
	while (op_cursor_left(&set)) {
		row.span.start = op_cursor_sized(&set, pair_size / 2);
		row.span.end = row.span.start + op_cursor_sized(&set, pair_size / 2);
		if (op_dwarf_is_code(dwarf, row.span))
			g_array_append_val(dwarf->aranges, row);
	}
}

/*
 * Before DWARF 5, a unit may not tell of all its code.  Strict DWARF 2 gives it one range, and gold
 * turns the range of a discarded empty function into the zeros that end a list.
 */
static struct op_die_span *find_in_aranges(op_dwarf *dwarf, uint64_t address)
{
	if (!dwarf->aranges) {
		struct op_cursor section = op_dwarf_section(dwarf, OP_DEBUG_ARANGES);

		dwarf->aranges = g_array_new(false, false, sizeof(struct op_die_span));
		while (op_cursor_left(&section))
			add_aranges(dwarf, &section);
		op_spans_sort(dwarf->aranges);
	}
	return op_spans_find(dwarf->aranges, address);
}

static void set_section_types(const op_elf_file *file, const char *const *names, uint32_t type)
{
	for (GElf_Shdr header; *names; names++) {
		Elf_Scn *section = op_elf_find_section(file, *names, &header);

		if (section && header.sh_flags & SHF_COMPRESSED) {
			header.sh_type = type;
			gelf_update_shdr(section, &header);
		}
	}
}

/* libdw would slowly inflate every section that it sees.  Half of them are of no use here. */
static Dwarf *start_libdw(const op_elf_file *file)
{
	static const char *const used[] = { ".debug_info",
					    ".debug_str",
					    ".debug_line",
					    ".debug_abbrev",
					    ".debug_rnglists",
					    ".debug_ranges",
					    ".debug_line_str",
					    ".debug_addr",
					    ".debug_str_offsets",
					    ".debug_aranges",
					    NULL };
	static const char *const unused[] = {
		".debug_loclists", ".debug_loc", ".debug_frame", ".debug_macro", ".debug_macinfo",
		".debug_pubnames", NULL
	};
	Dwarf *libdw;

	op_inflate_debug_sections(file, used);
	set_section_types(file, unused, SHT_NOBITS);
	libdw = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	set_section_types(file, unused, SHT_PROGBITS);
	return libdw;
}

/* Each is asked for its ranges, since clang leaves out .debug_aranges. */
void op_dwarf_read_units(op_dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Half version;
	Dwarf_Die die;

	if (dwarf->units)
		return;
	if (!dwarf->libdw)
		dwarf->libdw = start_libdw(&dwarf->file);
	/* By itself, libdw would not look for it in an archive. */
	if (dwarf->libdw && dwarf->shared) {
		dwarf->shared_libdw = start_libdw(dwarf->shared);
		dwarf_setalt(dwarf->libdw, dwarf->shared_libdw);
	}
	dwarf->units = g_array_new(false, false, sizeof(struct op_die_span));
	if (has_foreign_common_file(dwarf->libdw))
		return;
	while (!dwarf_get_units(dwarf->libdw, unit, &unit, &version, NULL, &die, NULL)) {
		if (die.addr)
			op_dwarf_add_spans(dwarf, &die, dwarf->units);
		dwarf->has_old_units |= version < 5;
	}
	op_spans_sort(dwarf->units);
}

bool op_dwarf_next_unit(op_dwarf *dwarf, Dwarf_Die *unit)
{
	Dwarf_CU *next = unit->addr ? unit->cu : NULL;

	op_dwarf_read_units(dwarf);
	while (!dwarf_get_units(dwarf->libdw, next, &next, NULL, NULL, unit, NULL))
		if (unit->addr)
			return true;
	return false;
}

Dwarf_Die *op_dwarf_find_unit(op_dwarf *dwarf, uint64_t address)
{
	struct op_die_span *unit;

	op_dwarf_read_units(dwarf);
	unit = op_spans_find(dwarf->units, address);
	if (!unit && dwarf->has_old_units)
		unit = find_in_aranges(dwarf, address);
	return unit ? &unit->die : NULL;
}
