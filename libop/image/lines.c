#include "libop/image/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "libutil/sort.h"

/* Compilers give line 0 to code that they made up; what follows it is usually the cause. */
#define LINE_ZERO_REACH 15

struct unit_range {
	uint64_t start, end;
	Dwarf_Die unit;
};

struct op_lines {
	Dwarf *dwarf;
	GArray *ranges;	   /* of struct unit_range, by start */
	GHashTable *paths; /* libdw's name of a file -> its whole path */
};

/* .debug_aranges would be quicker, but clang leaves it out. */
static void index_units(op_lines *lines)
{
	Dwarf_CU *unit = NULL;
	struct unit_range range;

	while (!dwarf_get_units(lines->dwarf, unit, &unit, NULL, NULL, &range.unit, NULL)) {
		Dwarf_Addr base;

		for (ptrdiff_t at = 0;
		     (at = dwarf_ranges(&range.unit, at, &base, &range.start, &range.end)) > 0;)
			if (range.start < range.end)
				g_array_append_val(lines->ranges, range);
	}
	op_sort_by_key(lines->ranges->data, lines->ranges->len, sizeof(range));
}

op_lines *op_lines_open(op_image *image)
{
	const op_elf_file *file = op_image_dwarf_file(image);
	Dwarf *dwarf = file ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
	op_lines *lines;

	if (!dwarf)
		return NULL;
	lines = g_new(op_lines, 1);
	lines->dwarf = dwarf;
	lines->ranges = g_array_new(false, false, sizeof(struct unit_range));
	lines->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	index_units(lines);
	return lines;
}

void op_lines_free(op_lines *lines)
{
	g_array_unref(lines->ranges);
	g_hash_table_unref(lines->paths);
	dwarf_end(lines->dwarf);
	g_free(lines);
}

static Dwarf_Die *find_unit(const op_lines *lines, uint64_t address)
{
	struct unit_range *ranges = (struct unit_range *)lines->ranges->data;
	size_t count = op_count_up_to(ranges, lines->ranges->len, sizeof(*ranges), address);

	/* Of units that share an inline function, the linker kept the first one's code. */
	while (count > 1 && ranges[count - 2].start == ranges[count - 1].start &&
	       address < ranges[count - 2].end)
		count--;
	return count && address < ranges[count - 1].end ? &ranges[count - 1].unit : NULL;
}

static const char *whole_path(op_lines *lines, Dwarf_Die *unit, const char *name)
{
	Dwarf_Attribute attribute;
	const char *directory;
	char *path;

	if (!name || g_path_is_absolute(name))
		return name;
	path = g_hash_table_lookup(lines->paths, name);
	if (path)
		return path;
	directory = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
	/* libdw has already put it before the names of files that lie directly in it. */
	if (!directory || (g_str_has_prefix(name, directory) && name[strlen(directory)] == '/'))
		path = g_strdup(name);
	else
		path = g_build_filename(directory, name, NULL);
	g_hash_table_insert(lines->paths, (void *)name, path);
	return path;
}

static struct op_source_line line_at(op_lines *lines, Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, address);
	int line;

	if (!row || dwarf_lineno(row, &line))
		return (struct op_source_line){ 0 };
	return (struct op_source_line){ whole_path(lines, unit, dwarf_linesrc(row, NULL, NULL)),
					line };
}

struct op_source_line op_lines_find(op_lines *lines, uint64_t address)
{
	Dwarf_Die *unit = find_unit(lines, address);
	struct op_source_line found = { 0 };

	if (unit)
		found = line_at(lines, unit, address);
	for (unsigned ahead = 1; found.file && !found.line && ahead <= LINE_ZERO_REACH; ahead++) {
		struct op_source_line next = line_at(lines, unit, address + ahead);

		if (!next.file)
			break;
		if (next.line)
			return next;
	}
	return found;
}
