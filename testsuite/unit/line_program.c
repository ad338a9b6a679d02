#include "libop/image/line_files.h"
#include "testsuite/unit/unit.h"

UNIT_TEST(lines, signed_varints)
{
	static const uint8_t bytes[] = { 2, 0x7e, 0xff, 0, 0x80, 0x7f, 0x80 };
	struct op_cursor cur = op_cursor_over(bytes, sizeof(bytes), false);

	g_assert_cmpint(op_cursor_signed_varint(&cur), ==, 2);
	g_assert_cmpint(op_cursor_signed_varint(&cur), ==, -2);
	g_assert_cmpint(op_cursor_signed_varint(&cur), ==, 127);
	g_assert_cmpint(op_cursor_signed_varint(&cur), ==, -128);
	g_assert_false(cur.overrun);
	op_cursor_signed_varint(&cur);
	g_assert_true(cur.overrun);
}

/* Returns the number of sequences that have a file. */
static unsigned read_table(struct op_cursor table, op_dwarf *dwarf)
{
	g_autoptr(GArray) sequences = g_array_new(false, false, sizeof(struct op_line_sequence));
	g_autoptr(GArray) marks = g_array_new(false, false, sizeof(struct op_line_state));
	struct op_line_header header;
	op_line_files *files;
	unsigned named = 0;

	if (!op_line_header_read(&table, &header))
		return 0;
	op_line_program_index(&header, dwarf, sequences, marks);
	files = op_line_files_read(&header, dwarf, NULL);
	for (unsigned i = 0; i < sequences->len; i++) {
		const struct op_line_sequence *sequence =
			&g_array_index(sequences, struct op_line_sequence, i);
		struct op_line_state row =
			op_line_program_find(&header, sequence, marks, sequence->span.end - 1);

		g_assert_cmpuint(row.address, <, sequence->span.end);
		named += op_line_files_get(files, row.file) != NULL;
	}
	op_line_files_free(files);
	return named;
}

/* The first table of this very program, with bytes changed at random. */
UNIT_TEST(lines, damaged_tables_are_survived)
{
	g_autoptr(op_elf_file) file = op_elf_file_open("/proc/self/exe", OP_ELF_MAP, NULL);
	op_dwarf *dwarf = op_dwarf_open(file, NULL);
	struct op_cursor section = op_dwarf_section(dwarf, OP_DEBUG_LINE), rest = section;
	struct op_line_header header;

	if (op_line_header_read(&rest, &header))
		g_assert_cmpuint(read_table(section, dwarf), >, 0);
	else
		g_test_skip("the tests were built without -g");
	for (unsigned round = 0; rest.pos && round < 5000; round++) {
		g_autofree uint8_t *bytes = g_memdup2(section.data, rest.pos);

		for (unsigned i = 0; i <= round % 8; i++)
			bytes[g_test_rand_int_range(0, (int)rest.pos)] = g_test_rand_int();
		read_table(op_cursor_over(bytes, rest.pos, false), dwarf);
	}
	op_dwarf_free(dwarf);
}

UNIT_TEST(lines, files_have_their_md5)
{
	/* One directory, then two files with a name and a sum each. */
	static const char names[] = "\1\1\x08\1/src\0"
				    "\2\1\x08\5\x1e\2"
				    "a.c\0ABCDEFGHIJKLMNOP"
				    "/b.h\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";
	struct op_line_header header = { .version = 5,
					 .names = op_cursor_over(names, sizeof(names) - 1, false) };
	op_line_files *files = op_line_files_read(&header, NULL, NULL);

	g_assert_cmpstr(op_line_files_get(files, 0)->path, ==, "/src/a.c");
	g_assert_cmpmem(op_line_files_get(files, 0)->md5, 16, "ABCDEFGHIJKLMNOP", 16);
	g_assert_cmpstr(op_line_files_get(files, 1)->path, ==, "/b.h");
	g_assert_null(op_line_files_get(files, 1)->md5);
	g_assert_null(op_line_files_get(files, 2));
	op_line_files_free(files);
}
