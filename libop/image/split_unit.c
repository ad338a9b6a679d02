#include "libop/image/split_unit.h"

#include <dwarf.h>

#include "libop/image/debug_section.h"

enum part {
	INFO,
	ABBREV,
	STR_OFFSETS,
	STR,
	RNGLISTS,
	PARTS
};

static const char *const names[PARTS + 1] = { ".debug_info.dwo", ".debug_abbrev.dwo",
					      ".debug_str_offsets.dwo", ".debug_str.dwo",
					      ".debug_rnglists.dwo" };

/* What the index of a package calls them.  Its units share all the strings. */
static const uint32_t columns[PARTS] = { [INFO] = DW_SECT_INFO,
					 [ABBREV] = DW_SECT_ABBREV,
					 [STR_OFFSETS] = DW_SECT_STR_OFFSETS,
					 [RNGLISTS] = DW_SECT_RNGLISTS };

/* The row, from 1, that the hash table at @index has for @id, or 0.  Steps over the table. */
static uint32_t find_row(struct op_cursor *index, uint32_t slots, uint64_t id)
{
	struct op_cursor ids = op_cursor_slice(index, slots, sizeof(uint64_t));
	struct op_cursor rows = op_cursor_slice(index, slots, sizeof(uint32_t));

	for (uint64_t tries = 0; tries < slots; tries++) {
		uint64_t slot = (id + tries * (id >> 32 | 1)) & (slots - 1);
		uint32_t row;

		op_cursor_seek(&ids, slot * sizeof(uint64_t));
		op_cursor_seek(&rows, slot * sizeof(uint32_t));
		row = op_cursor_u32(&rows);
		if (!row || op_cursor_u64(&ids) == id)
			return row;
	}
	return 0;
}

/* Steps @index over a table of @height rows, and returns one of them. */
static struct op_cursor take_row(struct op_cursor *index, uint32_t height, uint64_t row_size,
				 uint32_t row)
{
	struct op_cursor table = op_cursor_slice(index, height, row_size);

	op_cursor_slice(&table, row - 1, row_size);
	return op_cursor_slice(&table, 1, row_size);
}

/* Cuts the @parts of a package down to those of one unit.  GNU's index is laid out as DWARF 5's. */
static bool narrow(struct op_cursor *parts, struct op_cursor index, uint64_t id)
{
	struct op_cursor header = op_cursor_slice(&index, 4, sizeof(uint32_t));
	struct op_cursor kinds, offsets, sizes, shares[PARTS] = { [STR] = parts[STR] };
	uint64_t row_size;
	uint32_t units, row;

	op_cursor_u32(&header); /* version */
	row_size = op_cursor_u32(&header) * (uint64_t)sizeof(uint32_t);
	units = op_cursor_u32(&header);
	row = find_row(&index, op_cursor_u32(&header), id);
	kinds = take_row(&index, 1, row_size, 1);
	offsets = take_row(&index, units, row_size, row);
	sizes = take_row(&index, units, row_size, row);
	while (row && op_cursor_left(&sizes)) {
		uint32_t kind = op_cursor_u32(&kinds), offset = op_cursor_u32(&offsets);
		uint32_t size = op_cursor_u32(&sizes);

		for (int i = 0; i < PARTS; i++) {
			/* In GNU's index, the number of the range lists stands for macros. */
			if (!kind || kind != columns[i] || !parts[i].size)
				continue;
			op_cursor_seek(&parts[i], offset);
			shares[i] = op_cursor_slice(&parts[i], size, 1);
			if (parts[i].overrun)
				return false;
		}
	}
	memcpy(parts, shares, sizeof(shares));
	return parts[INFO].size;
}

/* The headers of a file in the byte order of @model, whose sections are still to be filled. */
static op_elf_file *new_view(const op_elf_file *model)
{
	const char *ident = elf_getident(model->elf, NULL);
	struct {
		Elf64_Ehdr header;
		Elf64_Shdr sections[PARTS + 2];
		char names[PARTS][32];
	} view = { .header = { .e_version = EV_CURRENT,
			       .e_shoff = sizeof(Elf64_Ehdr),
			       .e_shentsize = sizeof(Elf64_Shdr),
			       .e_shnum = PARTS + 2,
			       .e_shstrndx = PARTS + 1 } };
	Elf_Data header = { &view.header, ELF_T_EHDR, EV_CURRENT, sizeof(view.header), 0, 0 };
	Elf_Data sections = { view.sections, ELF_T_SHDR, EV_CURRENT, sizeof(view.sections), 0, 0 };

	memcpy(view.header.e_ident, ident, EI_NIDENT);
	view.header.e_ident[EI_CLASS] = ELFCLASS64;
	for (int i = 0; i < PARTS; i++) {
		g_strlcpy(view.names[i], names[i], sizeof(view.names[i]));
		view.sections[i + 1] = (Elf64_Shdr){ .sh_name = i * sizeof(view.names[i]),
						     .sh_type = SHT_PROGBITS,
						     .sh_size = 1 };
	}
	view.sections[PARTS + 1] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
						 .sh_offset = offsetof(typeof(view), names),
						 .sh_size = sizeof(view.names) };
	elf64_xlatetof(&header, &header, ident[EI_DATA]);
	elf64_xlatetof(&sections, &sections, ident[EI_DATA]);
	return op_elf_file_from_memory(g_memdup2(&view, sizeof(view)), sizeof(view), model->path);
}

static bool find_unit(struct op_split_unit *unit, uint64_t wanted)
{
	Dwarf_CU *next = NULL;
	uint8_t type;
	uint64_t id;

	while (!dwarf_get_units(unit->libdw, next, &next, NULL, &type, NULL, NULL))
		if (type == DW_UT_split_compile &&
		    !dwarf_cu_info(next, &unit->version, NULL, &unit->die, NULL, &id,
				   &unit->address_size, &unit->offset_size) &&
		    id == wanted)
			return true;
	return false;
}

bool op_split_unit_open(struct op_split_unit *unit, const op_elf_file *file, uint64_t id)
{
	struct op_cursor index = op_debug_section(file, ".debug_cu_index"), parts[PARTS];

	op_inflate_debug_sections(file, names);
	for (int i = 0; i < PARTS; i++)
		parts[i] = op_debug_section(file, names[i]);
	/* libdw would hand out a last string that has no end. */
	if (parts[STR].size && parts[STR].data[parts[STR].size - 1])
		return false;
	if (index.size && !narrow(parts, index, id))
		return false;
	*unit = (struct op_split_unit){ .lists = parts[RNGLISTS], .view = new_view(file) };
	if (!unit->view)
		return false;
	for (int i = 0; i < PARTS; i++) {
		Elf_Data *data = elf_getdata(elf_getscn(unit->view->elf, i + 1), NULL);

		if (data) {
			data->d_buf = (void *)parts[i].data;
			data->d_size = parts[i].size;
		}
	}
	unit->libdw = dwarf_begin_elf(unit->view->elf, DWARF_C_READ, NULL);
	if (find_unit(unit, id))
		return true;
	op_split_unit_close(unit);
	return false;
}

void op_split_unit_close(struct op_split_unit *unit)
{
	g_clear_pointer(&unit->libdw, dwarf_end);
	g_clear_pointer(&unit->view, op_elf_file_free);
}
