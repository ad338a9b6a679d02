#include "libop/image/lines.h"

#include <dwarf.h>

#include "libop/image/inlines.h"
#include "libop/image/line_files.h"
#include "libutil/parallel.h"

/* Compilers give line 0 to code that they made up; what follows it is usually the cause. */
#define LINE_ZERO_REACH 15

struct table {
	const op_dwarf *dwarf;
	struct op_line_header header;
	GArray *sequences; /* of struct op_line_sequence */
	GArray *marks;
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

	GArray *spans; /* of struct table_span; NULL where units lead to the tables */
	bool is_ready;
};

static void free_table(void *data)
{
	struct table *table = data;

	g_array_unref(table->sequences);
	g_array_unref(table->marks);
	g_clear_pointer(&table->files, op_line_files_free);
	g_free(table);
}

/* Steps @section over a table, whose program is not yet run.  A damaged one has none. */
static struct table *add_table(op_lines *lines, struct op_cursor *section)
{
	struct table *table = g_new0(struct table, 1);

	g_hash_table_insert(lines->tables, GSIZE_TO_POINTER(section->pos), table);
	table->dwarf = lines->dwarf;
	table->sequences = g_array_new(false, false, sizeof(struct op_line_sequence));
	table->marks = g_array_new(false, false, sizeof(struct op_line_state));
	if (!op_line_header_read(section, &table->header))
		table->header.program = (struct op_cursor){ 0 };
	return table;
}

static void run_table(size_t index, void *tables)
{
	struct table *table = ((struct table **)tables)[index];

	op_line_program_index(&table->header, table->dwarf, table->sequences, table->marks);
	op_spans_sort(table->sequences);
}

/* Running every table takes far less time and memory than inflating the units does. */
static void read_all_tables(op_lines *lines)
{
	struct op_cursor section = op_dwarf_section(lines->dwarf, OP_DEBUG_LINE);
	g_autoptr(GPtrArray) tables = g_ptr_array_new();

	while (op_cursor_left(&section))
		g_ptr_array_add(tables, add_table(lines, &section));
	op_run_in_parallel(tables->len, run_table, tables->pdata);
	lines->spans = g_array_new(false, false, sizeof(struct table_span));
	for (unsigned i = 0; i < tables->len; i++) {
		struct table_span row = { .table = tables->pdata[i] };

		for (unsigned j = 0; j < row.table->sequences->len; j++) {
			row.span = g_array_index(row.table->sequences, struct op_line_sequence, j)
					   .span;
			g_array_append_val(lines->spans, row);
		}
	}
	op_spans_sort(lines->spans);
}

void op_lines_get_ready(op_lines *lines, bool for_inlined)
{
	if (lines->is_ready && !for_inlined)
		return;
	if (!for_inlined && op_dwarf_units_are_compressed(lines->dwarf))
		read_all_tables(lines);
	else
		op_dwarf_read_units(lines->dwarf);
	lines->is_ready = true;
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
	lines->inlines = op_inlines_new(image, dwarf);
	lines->tables = g_hash_table_new_full(NULL, NULL, NULL, free_table);
	return lines;
}

void op_lines_free(op_lines *lines)
{
	g_clear_pointer(&lines->spans, g_array_unref);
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
	if (!table) {
		op_cursor_seek(&section, offset);
		table = add_table(lines, &section);
		run_table(0, &table);
	}
	return table;
}

static struct table *find_table(op_lines *lines, uint64_t address)
{
	const struct table_span *found;

	op_lines_get_ready(lines, false);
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

static bool row_at(const struct table *table, uint64_t address, struct op_line_state *row)
{
	const struct op_line_sequence *sequence =
		table ? op_spans_find(table->sequences, address) : NULL;

	if (sequence)
		*row = op_line_program_find(&table->header, sequence, table->marks, address);
	return sequence;
}

/* Leaves @row alone if @table has none for @address. */
static bool find_row(const struct table *table, uint64_t address, struct op_line_state *row)
{
	struct op_line_state next;

	if (!row_at(table, address, row))
		return false;
	for (unsigned ahead = 1;
	     !row->line && ahead <= LINE_ZERO_REACH && row_at(table, address + ahead, &next);
	     ahead++)
		if (next.line)
			*row = next;
	return true;
}

struct op_source_line op_lines_find(op_lines *lines, uint64_t image_address)
{
	uint64_t address = op_dwarf_address(lines->dwarf, image_address);
	struct table *table = find_table(lines, address);
	struct op_line_state row;

	if (!find_row(table, address, &row))
		return (struct op_source_line){ 0 };
	return name_line(lines, table, address, row.file, row.line);
}

const char *op_lines_find_inlined(op_lines *lines, uint64_t image_address, GArray *calls)
{
	g_autoptr(GArray) scopes = g_array_new(false, false, sizeof(struct op_inline_scope));
	uint64_t address = op_dwarf_address(lines->dwarf, image_address);
	struct table *table = table_of_unit(lines, address);
	struct op_line_state row = { 0 };
	const char *missing;

	find_row(table, address, &row);
	missing = op_inlines_find(lines->inlines, address, row, scopes);
	g_array_set_size(calls, 0);
	for (unsigned i = 0; i < scopes->len; i++) {
		const struct op_inline_scope *scope =
			&g_array_index(scopes, struct op_inline_scope, i);
		struct op_inlined_call call = {
			scope->name ? scope->name : "??",
			name_line(lines, table, address, scope->call_file, scope->call_line),
		};

		g_array_append_val(calls, call);
	}
	return missing;
}
