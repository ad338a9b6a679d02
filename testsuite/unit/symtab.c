#include "libop/convert/address_space.h"
#include "libop/image/kallsyms.h"
#include "libutil/file.h"
#include "testsuite/unit/unit.h"

static const char *name_at(const op_symtab *table, uint64_t address)
{
	struct op_symbol symbol;

	return op_symtab_find(table, address, &symbol) ? symbol.name : NULL;
}

static void check_names(const op_symtab *table)
{
	g_assert_null(name_at(table, 99));
	g_assert_cmpstr(name_at(table, 100), ==, "preferred");
	g_assert_cmpstr(name_at(table, 125), ==, "inner");
	g_assert_cmpstr(name_at(table, 130), ==, "preferred");
	g_assert_null(name_at(table, 150));
	g_assert_cmpstr(name_at(table, 299), ==, "unsized");
	g_assert_cmpstr(name_at(table, 339), ==, "last");
	g_assert_null(name_at(table, 340));
}

UNIT_TEST(symtab, ends_symbols_at_their_size_or_the_next)
{
	g_autoptr(op_symtab) table = op_symtab_new(NULL, 0);
	g_autoptr(op_symtab) loaded = NULL;
	g_autoptr(GBytes) saved = NULL;
	g_autoptr(GBytes) cut = NULL;
	g_autofree char *path = g_build_filename(unit_directory(), "saved", NULL);

	op_symtab_add(table, &(struct op_symbol){ "last", 300, 40 }, false, 0);
	op_symtab_add(table, &(struct op_symbol){ "alias", 100, 50 }, true, 0);
	op_symtab_add(table, &(struct op_symbol){ "preferred", 100, 240 }, false, 1);
	op_symtab_add(table, &(struct op_symbol){ "inner", 120, 10 }, true, 0);
	op_symtab_add(table, &(struct op_symbol){ "unsized", 200, 140 }, false, 0);
	op_symtab_finish(table);
	check_names(table);
	g_assert_true(op_symtab_save(table, AT_FDCWD, path));
	saved = g_string_free_to_bytes(op_read_file(AT_FDCWD, path, NULL));
	loaded = op_symtab_load(saved);
	check_names(loaded);
	cut = g_bytes_new_from_bytes(saved, 0, g_bytes_get_size(saved) - 1);
	g_assert_null(op_symtab_load(cut));
}

UNIT_TEST(address_space, agrees_with_a_map_of_every_byte)
{
	enum {
		SIZE = 200
	};
	uint64_t keys[SIZE] = { 0 };
	struct op_address_space space;

	op_address_space_init(&space);
	for (uint64_t round = 1; round <= 500; round++) {
		struct op_mapping mapping = { .start = g_test_rand_int_range(0, SIZE),
					      .offset = round * SIZE };
		uint64_t length = g_test_rand_int_range(0, 40);

		mapping.end = MIN(mapping.start + length, SIZE);
		op_address_space_map(&space, &mapping);
		for (uint64_t at = mapping.start; at < mapping.end; at++)
			keys[at] = op_mapping_key(&mapping, at);
		for (uint64_t at = 0; at < SIZE; at++) {
			const struct op_mapping *found = op_address_space_find(&space, at);

			g_assert_cmpuint(found ? op_mapping_key(found, at) : 0, ==, keys[at]);
		}
	}
	op_address_space_clear(&space);
}

UNIT_TEST(kallsyms, lines_are_read_however_they_end)
{
	static const char text[] = "\xef\xbb\xbf"
				   "ffffffff8100aB00 T plain\n"
				   "\n  \r\n10\n10 t\n10 t \n10 t [nameless]\n"
				   "20 t padded \t\r\n"
				   "30\tW\ttabbed\t[one]\r\n"
				   "40 t spaced   [two] [builtin]";
	g_autofree char *path = g_build_filename(unit_directory(), "kallsyms", NULL);
	g_autoptr(GString) seen = g_string_new(NULL);
	g_autoptr(op_kallsyms) list = NULL;

	g_assert_true(g_file_set_contents(path, text, -1, NULL));
	for (list = op_kallsyms_open(path); op_kallsyms_next(list);)
		g_string_append_printf(seen, "%" G_GINT64_MODIFIER "x,%c,%s,%s;", list->address,
				       list->type, list->name, list->owner);
	g_assert_cmpstr(seen->str, ==,
			"ffffffff8100ab00,T,plain,;20,t,padded,;30,W,tabbed,one;40,t,spaced,two;");
}
