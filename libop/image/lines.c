#include "libop/image/lines.h"

#include <dwarf.h>

#include "libop/image/inlines.h"
#include "libop/image/line_files.h"

/* Compilers give line 0 to code that they made up; what follows it is usually the cause. */
#define LINE_ZERO_REACH 15

struct table {
	struct op_line_header header;
	GArray *sequences;    /* of struct op_line_sequence */
	op_line_files *files; /* NULL until it is needed */
};

struct table_span {
	struct op_span span;
	struct table *table;
};

struct op_lines {
	op_dwarf *dwarf;
	op_inlines *inlines;
	GHashTable *tables; /* by offset; those that have been read */
	GArray *marks;	    /* of them all */
	GArray *spans;	    /* of struct table_span; NULL where units lead to the tables */
};

static void free_table(void *data)
{
	struct table *table = data;

	g_array_unref(table->sequences);
	g_clear_pointer(&table->files, op_line_files_free);
	g_free(table);
}

/* Steps @section over a table.  A damaged one has no sequences. */
static struct table *read_table(op_lines *lines, struct op_cursor *section)
{
	struct table *table = g_new0(struct table, 1);

	g_hash_table_insert(lines->tables, GSIZE_TO_POINTER(section->pos), table);
	table->sequences = g_array_new(false, false, sizeof(struct op_line_sequence));
	if (op_line_header_read(section, &table->header))
		op_line_program_index(&table->header, lines->dwarf, table->sequences, lines->marks);
	op_spans_sort(table->sequences);
	return table;
}

/* Running every table takes far less time and memory than inflating the units does. */
static void read_all_tables(op_lines *lines)
{
	struct op_cursor section = op_dwarf_section(lines->dwarf, OP_DEBUG_LINE);

	lines->spans = g_array_new(false, false, sizeof(struct table_span));
	while (op_cursor_left(&section)) {
		struct table_span row = { .table = read_table(lines, &section) };

		for (unsigned i = 0; i < row.table->sequences->len; i++) {
			row.span = g_array_index(row.table->sequences, struct op_line_sequence, i)
					   .span;
			g_array_append_val(lines->spans, row);
		}
	}
	op_spans_sort(lines->spans);
}

op_lines *op_lines_open(op_image *image)
{
	const op_elf_file *file = op_image_dwarf_file(image);
	op_dwarf *dwarf = file ? op_dwarf_open(file, op_image_shared_dwarf_file(image)) : NULL;
	op_lines *lines;

	if (!dwarf)
		return NULL;
	lines = g_new0(op_lines, 1);
	lines->dwarf = dwarf;
	lines->inlines = op_inlines_new(dwarf);
	lines->tables = g_hash_table_new_full(NULL, NULL, NULL, free_table);
	lines->marks = g_array_new(false, false, sizeof(struct op_line_state));
	if (op_dwarf_units_are_compressed(dwarf))
		read_all_tables(lines);
	return lines;
}

void op_lines_free(op_lines *lines)
{
	g_clear_pointer(&lines->spans, g_array_unref);
	g_array_unref(lines->marks);
	g_hash_table_unref(lines->tables);
	op_inlines_free(lines->inlines);
	op_dwarf_free(lines->dwarf);
	g_free(lines);
}

static Dwarf_Attribute *unit_attribute(op_lines *lines, uint64_t address, unsigned name,
				       Dwarf_Attribute *attribute)
{
	return dwarf_attr(op_dwarf_find_unit(lines->dwarf, address), name, attribute);
}

static struct table *table_of_unit(op_lines *lines, uint64_t address)
{
	struct op_cursor section = op_dwarf_section(lines->dwarf, OP_DEBUG_LINE);
	Dwarf_Attribute attribute;
	struct table *table;
	Dwarf_Word offset;

	if (dwarf_formudata(unit_attribute(lines, address, DW_AT_stmt_list, &attribute), &offset) ||
	    offset >= section.size)
		return NULL;
	table = g_hash_table_lookup(lines->tables, GSIZE_TO_POINTER(offset));
	op_cursor_seek(&section, offset);
	return table ? table : read_table(lines, &section);
}

static struct table *find_table(op_lines *lines, uint64_t address)
{
	const struct table_span *found;

	if (!lines->spans)
		return table_of_unit(lines, address);
	found = op_spans_find(lines->spans, address);
	return found ? found->table : NULL;
}

/* @table is that of the code at @address. */
static struct op_source_line name_line(op_lines *lines, struct table *table, uint64_t address,
				       uint64_t file_index, uint32_t line)
{
	const struct op_line_file *file;

	if (!table || !table->sequences->len)
		return (struct op_source_line){ 0 };
	if (!table->files) {
		Dwarf_Attribute attribute;
		const char *directory = NULL;

		if (table->header.version < 5)
			directory = dwarf_formstring(
				unit_attribute(lines, address, DW_AT_comp_dir, &attribute));
		table->files = op_line_files_read(&table->header, lines->dwarf, directory);
	}
	file = op_line_files_get(table->files, file_index);
	return file ? (struct op_source_line){ file->path, line, file->md5 } :
		      (struct op_source_line){ 0 };
}

static struct op_source_line line_at(op_lines *lines, struct table *table, uint64_t address)
{
	const struct op_line_sequence *sequence =
		table ? op_spans_find(table->sequences, address) : NULL;
	struct op_line_state row;

	if (!sequence)
		return (struct op_source_line){ 0 };
	row = op_line_program_find(&table->header, sequence, lines->marks, address);
	return name_line(lines, table, address, row.file, row.line);
}

struct op_source_line op_lines_find(op_lines *lines, uint64_t image_address)
{
	uint64_t address = op_dwarf_address(lines->dwarf, image_address);
	struct table *table = find_table(lines, address);
	struct op_source_line found = line_at(lines, table, address);

	for (unsigned ahead = 1; found.file && !found.line && ahead <= LINE_ZERO_REACH; ahead++) {
		struct op_source_line next = line_at(lines, table, address + ahead);

		if (!next.file)
			break;
		if (next.line)
			return next;
	}
	return found;
}

const char *op_lines_find_inlined(op_lines *lines, uint64_t image_address, GArray *calls)
{
	g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(struct op_inline_scope));
	uint64_t address = op_dwarf_address(lines->dwarf, image_address);
	const char *missing = op_inlines_find(lines->inlines, address, scopes);

	g_array_set_size(calls, 0);
	for (unsigned i = 0; i < scopes->len; i++) {
		const struct op_inline_scope *scope =
			&g_array_index(scopes, struct op_inline_scope, i);
		struct op_inlined_call call = {
			scope->name ? scope->name : "??",
			name_line(lines, table_of_unit(lines, address), address, scope->call_file,
				  scope->call_line),
		};

		g_array_append_val(calls, call);
	}
	return missing;
}
