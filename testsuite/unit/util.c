#include "libutil/cursor.h"
#include "libutil/encode.h"
#include "libutil/sort.h"
#include "libutil/table.h"
#include "libutil/text.h"
#include "testsuite/unit/unit.h"

static uint64_t any_number(void)
{
	uint64_t bits = (uint64_t)(uint32_t)g_test_rand_int() << 32 | (uint32_t)g_test_rand_int();

	return bits >> g_test_rand_int_range(0, 64);
}

UNIT_TEST(cursor, reads_back_what_was_written)
{
	for (int round = 0; round < 1000; round++) {
		g_autoptr(GString) bytes = g_string_new(NULL);
		uint64_t number = any_number();
		struct op_cursor cur;

		op_put_varint(bytes, number);
		op_put_string(bytes, "text");
		op_put_u64(bytes, number);
		cur = op_cursor_over(bytes->str, bytes->len, true);
		g_assert_cmpuint(op_cursor_varint(&cur), ==, number);
		g_assert_cmpstr(op_cursor_string(&cur), ==, "text");
		g_assert_cmpuint(op_cursor_u64(&cur), ==, GUINT64_SWAP_LE_BE(number));
		g_assert_false(cur.overrun);
		g_assert_cmpuint(op_cursor_u8(&cur), ==, 0);
		g_assert_true(cur.overrun);
	}
}

UNIT_TEST(cursor, refuses_a_size_that_wraps)
{
	struct op_cursor cur = op_cursor_over("12345678", 8, false);

	g_assert_cmpuint(op_cursor_slice(&cur, (UINT64_C(1) << 61) + 1, 8).size, ==, 0);
	g_assert_true(cur.overrun);
}

struct row {
	uint64_t key, value;
};

UNIT_TEST(table, agrees_with_a_hash_table)
{
	g_autoptr(GHashTable) model =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	OP_TABLE(struct row) table;

	op_table_init(&table, struct row, value);
	for (int i = 0; i < 20000; i++) {
		struct row row = { any_number(), 0 };
		size_t seen = GPOINTER_TO_SIZE(g_hash_table_lookup(model, &row.key));

		g_assert_cmpint(op_table_find(&table, &row) == OP_NONE, ==, !seen);
		if (!seen && (i < 100 || i % 100 == 0))
			g_assert_cmpuint(op_table_append(&table, &row), ==,
					 g_hash_table_size(model));
		g_assert_cmpuint(op_table_get(&table, &row)->value++, ==, seen);
		g_hash_table_insert(model, g_memdup2(&row, sizeof(row)),
				    GSIZE_TO_POINTER(seen + 1));
	}
	g_assert_cmpuint(table.len, ==, g_hash_table_size(model));
	op_table_clear(&table.base);
}

UNIT_TEST(sort, orders_by_key_and_keeps_ties)
{
	enum {
		COUNT = 5000
	};
	g_autofree struct row *rows = g_new(struct row, COUNT);

	for (size_t i = 0; i < COUNT; i++)
		rows[i] = (struct row){ any_number(), i };
	op_sort_by_key(rows, COUNT, sizeof(*rows));
	for (size_t i = 1; i < COUNT; i++) {
		g_assert_cmpuint(rows[i - 1].key, <=, rows[i].key);
		if (rows[i - 1].key == rows[i].key)
			g_assert_cmpuint(rows[i - 1].value, <, rows[i].value);
		else
			g_assert_cmpuint(
				op_count_up_to(rows, COUNT, sizeof(*rows), rows[i - 1].key), ==, i);
	}
}

UNIT_TEST(sort, counts_the_rows_up_to_a_key)
{
	uint64_t rows[100][2];

	for (size_t count = 0; count <= G_N_ELEMENTS(rows); count++) {
		uint64_t last = 0;
		size_t expected = 0;

		for (size_t i = 0; i < count; i++)
			rows[i][0] = last += g_test_rand_int_range(0, 3);
		for (uint64_t key = 0; key <= last + 1; key++) {
			while (expected < count && rows[expected][0] <= key)
				expected++;
			g_assert_cmpuint(op_count_up_to(rows, count, sizeof(*rows), key), ==,
					 expected);
		}
	}
}

UNIT_TEST(text, splits_lists_as_people_type_them)
{
	g_auto(GStrv) items = op_split_list(" a , b\\,c,,d,");

	g_assert_cmpstrv(items, ((const char *[]){ "a", "b,c", "d", NULL }));
}

UNIT_TEST(text, takes_only_whole_numbers)
{
	uint64_t value;

	g_assert_true(op_parse_u64("0xe0000", 0, &value));
	g_assert_cmpuint(value, ==, 0xe0000);
	g_assert_false(op_parse_u64("2_PORTS_UTIL", 0, &value));
	g_assert_false(op_parse_u64("-1", 0, &value));
	g_assert_false(op_parse_u64("", 0, &value));
	g_assert_false(op_parse_u64("99999999999999999999", 10, &value));
}

/* Under UBSan this also shows that nothing is added to NULL. */
UNIT_TEST(cursor, a_zeroed_one_is_empty)
{
	struct op_cursor cur = { 0 };

	op_cursor_seek(&cur, 0);
	g_assert_cmpuint(op_cursor_slice(&cur, 0, 8).size, ==, 0);
	g_assert_false(cur.overrun);
	g_assert_cmpuint(op_cursor_u64(&cur), ==, 0);
	g_assert_true(cur.overrun);
}
