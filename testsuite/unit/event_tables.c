#include <regex.h>
#include <stdio.h>

#include "libop/event/catalog.h"
#include "libop/event/cpu_model.h"
#include "libop/event/mapfile.h"
#include "libop/event/table_builder.h"
#include "libop/event/table_read.h"
#include "libop/event/table_write.h"
#include "libop/event/unit_mask.h"
#include "libop/event/vendor_json.h"
#include "libop/event/x86_config.h"
#include "testsuite/unit/unit.h"

#define DEFINITIONS 300
#define ROUNDS 300

static uint64_t random_bits(void)
{
	return (uint64_t)(uint32_t)g_test_rand_int() << 32 | (uint32_t)g_test_rand_int();
}

UNIT_TEST(event_tables, keep_every_bit_through_files)
{
	g_autoptr(op_table_builder) builder = op_table_builder_new(true);
	g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
	g_autoptr(op_event_table) table = NULL;
	struct op_definition all[DEFINITIONS];
	const char *base = unit_directory();

	for (unsigned i = 0; i < DEFINITIONS; i++) {
		g_autofree char *event = g_strdup_printf("E%d", g_test_rand_int_range(0, 40));
		g_autofree char *mask = g_strdup_printf("%u.M", i);

		all[i] = (struct op_definition){
			.event = g_string_chunk_insert(names, event),
			.mask = g_string_chunk_insert(names, mask),
			.description = "two\nlines # extra: x",
			.config = random_bits() & (g_test_rand_bit() ? 0xff03 : UINT64_MAX),
			.config1 = g_test_rand_bit() ? random_bits() : 0,
			.precise = g_test_rand_bit(),
		};
		op_table_builder_add(builder, &all[i]);
	}
	g_assert_true(op_event_table_save(op_table_builder_finish(builder), base, "a/b", NULL));
	table = op_event_table_read(base, "a/b", NULL);
	for (const struct op_definition *each = all; each < all + DEFINITIONS; each++) {
		struct op_mask_choice found;

		g_assert_true(op_event_table_choose(table, each->event, each->mask, &found, NULL));
		g_assert_cmphex(op_x86_config(found.line->code, found.value, found.extra) |
					found.entry->config,
				==, each->config);
		g_assert_cmphex(found.entry->config1, ==, each->config1);
		g_assert_cmpint(!!(found.extra & OP_MASK_PEBS), ==, each->precise);
		g_assert_cmpstr(found.entry->description, ==, "two lines # extra: x");
	}
}

static void write_damaged(const char *directory, const char *name, const char *text)
{
	static const char noise[] = " \t\n:,=.#\"[]{}0x9";
	g_autoptr(GString) damaged = g_string_new(text);

	for (int left = g_test_rand_int_range(0, 3); left; left--) {
		int at = g_test_rand_int_range(0, (int)damaged->len);

		if (g_test_rand_bit())
			damaged->str[at] = noise[g_test_rand_int_range(0, sizeof(noise) - 1)];
		else
			g_string_erase(damaged, at, 1);
	}
	unit_write(directory, name, damaged->str, -1);
}

UNIT_TEST(event_tables, damaged_files_are_usable_or_refused_with_a_line)
{
	const char *base = unit_directory();

	for (unsigned round = 0; round < ROUNDS; round++) {
		g_autoptr(op_event_table) table = NULL;
		g_autoptr(GError) error = NULL;
		struct op_mask_choice choice;

		write_damaged(base, "t/events",
			      "event:0x1 counters:0,1 um:a,b minimum:5 name:A : a\n");
		write_damaged(base, "t/unit_masks",
			      "name:a type:bitmask default:x\n\t0x1 extra:cmask=1,config1=2 x X\n"
			      "name:b type:bitmask default:0x2\n\t0x2 Y\n");
		table = op_event_table_read(base, "t", &error);
		if (!table)
			g_assert_nonnull(strstr(error->message, ", line "));
		for (unsigned i = 0; table && i < table->events->len; i++)
			g_assert_true(
				op_table_line_choose(op_table_line(table, i), NULL, &choice, NULL));
	}
}

UNIT_TEST(event_tables, damaged_json_is_usable_or_refused_with_a_line)
{
	const char *base = unit_directory();
	g_autofree char *path = g_build_filename(base, "e.json", NULL);

	for (unsigned round = 0; round < ROUNDS; round++) {
		g_autoptr(op_vendor_events) events = op_vendor_events_new(true);
		g_autoptr(op_event_table) table = NULL;
		g_autoptr(GError) error = NULL;
		op_table_builder *builder;

		write_damaged(base, "e.json",
			      "{\"Events\":[{\"EventName\":\"A.B\",\"EventCode\":\"0x1\",\"UMask\":"
			      "\"2\"},\n"
			      "{\"EventName\":\"A\",\"EventCode\":\"0x2\",\"MSRValue\":\"0x3\"}]}");
		if (!op_vendor_events_read(events, path, "cpu", &error))
			g_assert_nonnull(strstr(error->message, "e.json, line "));
		builder = g_hash_table_lookup(events->builders, "cpu");
		if (error || !builder)
			continue;
		g_assert_true(
			op_event_table_save(op_table_builder_finish(builder), base, "t", NULL));
		table = op_event_table_read(base, "t", &error);
		g_assert_no_error(error);
	}
}

UNIT_TEST(event_tables, globs_match_what_their_regular_expressions_do)
{
	static const char *const regexes[] = {
		"V-6-(9[7A]|B.)",      "V-6-55-[01234]", "V-6-([12][0-9A-F]|[0-9A-F])",
		"V-6-[[:xdigit:]]{2}", "V-6-1?A+",	 "V-6-3C|V-6-4.*"
	};

	for (size_t i = 0; i < G_N_ELEMENTS(regexes); i++) {
		g_autofree char *glob = op_glob_from_regex(regexes[i]);
		g_autofree char *whole = g_strdup_printf("^(%s)(-.)?$", regexes[i]);
		regex_t regex;

		g_assert_cmpint(regcomp(&regex, whole, REG_EXTENDED | REG_NOSUB), ==, 0);
		for (unsigned n = 0; n < 0x1000; n++) {
			g_autofree char *id = g_strdup_printf("V-6-%X-%X", n >> 4, n & 0xf);

			g_assert_cmpint(op_cpuid_matches(glob, id), ==,
					!regexec(&regex, id, 0, NULL, 0));
		}
		regfree(&regex);
	}
}

static struct op_catalog_match find(op_catalog *catalog, const char *name, const char *mask)
{
	g_autoptr(GArray) matches = op_catalog_find(catalog, name, mask, NULL);

	g_assert_true(matches && matches->len == 1);
	return g_array_index(matches, struct op_catalog_match, 0);
}

UNIT_TEST(event_tables, headers_name_only_what_oprofile_means_the_same_by)
{
	static const char events[] = "event:0x24 um:m name:L2\n";
	g_autoptr(op_catalog) catalog = op_catalog_new("GenuineIntel-6-3C");
	const char *base = unit_directory();

	unit_write(base, "i386/haswell/events", events, -1);
	unit_write(base, "i386/haswell/unit_masks",
		   "name:m type:bitmask\n0x1 extra: same\n0x2 extra: moved\n", -1);
	unit_write(base, "i386/haswell_client/events", events, -1);
	unit_write(base, "i386/haswell_client/unit_masks",
		   "name:m type:bitmask\n0x1 extra: SAME\n0x4 extra: MOVED\n0x8 extra: NEW\n", -1);
	g_setenv("OPROFILE_EVENTS_DIR", base, true);
	g_assert_cmpuint(find(catalog, "L2", "same").cpu_type, ==, 67);
	g_assert_cmphex(find(catalog, "L2", "same").code, ==, 0x24);
	g_assert_cmphex(find(catalog, "L2", "moved").config, ==, 0x424);
	g_assert_cmpuint(find(catalog, "L2", "moved").cpu_type, ==, OP_CPU_TIMER);
	g_assert_cmpuint(find(catalog, "L2", "new").cpu_type, ==, OP_CPU_TIMER);
	g_assert_cmphex(find(catalog, "L2", "new").code, ==, 0);
	g_unsetenv("OPROFILE_EVENTS_DIR");
}
