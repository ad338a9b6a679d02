#include "libop/convert/jit.h"

#include <fcntl.h>
#include <unistd.h>

#include "libop/image/agent_dump.h"
#include "libop/image/java_name.h"
#include "libop/image/jit_body.h"
#include "libop/image/jit_log.h"
#include "libop/image/lines.h"
#include "libop/session/jit_code.h"
#include "libutil/clock.h"
#include "libutil/file.h"
#include "testsuite/unit/unit.h"

#define PID 7
#define MAP "tmp/perf-7.map"
#define JITDUMP "jit-7.dump"
#define AGENT_DUMP "tmp/" OP_DUMP_DIRECTORY "/7.dump"
#define ORIGIN (1000 * OP_SECOND)
#define START 0x10000

/* One process, whose files are under a root of their own. */
typedef struct {
	struct op_code_sources sources;
	op_session *session;
	struct op_mapping region;
	op_jit *jit;
} runtime;

static void start(runtime *run, const char *file, const GString *bytes)
{
	run->sources = (struct op_code_sources){ .root = unit_directory(), .clock_origin = ORIGIN };
	run->session = op_session_new();
	run->region = (struct op_mapping){ START, .label = "anon", .region_end = 1 << 20 };
	unit_write(run->sources.root, file, bytes->str, (gssize)bytes->len);
	run->jit = op_jit_new(run->session, &run->sources, PID, 0);
	op_jit_add_jitdump(run->jit, "/" JITDUMP);
}

static void stop(runtime *run)
{
	g_clear_pointer(&run->jit, op_jit_free);
}

static void runtime_clear(runtime *run)
{
	stop(run);
	op_session_free(run->session);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(runtime, runtime_clear)

/* In place, as a runtime would. */
static void rewrite(const runtime *run, const char *file, const GString *bytes)
{
	g_autofree char *path = g_build_filename(run->sources.root, file, NULL);
	op_autofd fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	g_assert_true(op_write_fully(fd, bytes->str, bytes->len, path, NULL));
}

static uint32_t hit(runtime *run, uint64_t address, uint64_t time)
{
	return op_jit_site(run->jit, &run->region, address, false, time);
}

static const char *name_of(const runtime *run, uint32_t site)
{
	uint32_t symbol = run->session->sites.rows[site].symbol;

	return symbol == OP_NONE ? NULL : run->session->symbols.rows[symbol].name;
}

static char *line_of(const runtime *run, uint32_t id)
{
	const struct op_site *site = &run->session->sites.rows[id];
	g_autoptr(GHashTable) images = op_jit_functions_by_image(run->session);
	g_autoptr(op_image) code = op_jit_image_new(
		g_hash_table_lookup(images, GUINT_TO_POINTER(op_site_code(run->session, site))));
	g_autoptr(op_lines) lines = code ? op_lines_open(code) : NULL;
	struct op_source_line line = { 0 };

	if (lines)
		line = op_lines_find(lines, site->address);
	return line.file ? g_strdup_printf("%s:%u", line.file, line.line) : NULL;
}

static GString *new_jitdump(uint32_t signature)
{
	const uint32_t header[10] = { 0x4A695444, 1, sizeof(header), 0, signature };

	return g_string_new_len((const char *)header, sizeof(header));
}

#define put_record(out, type, time, tail, tail_size, ...)                              \
	put_words(out, type, time, tail, tail_size, (const uint64_t[]){ __VA_ARGS__ }, \
		  sizeof((uint64_t[]){ __VA_ARGS__ }))

static void put_words(GString *out, uint32_t type, uint64_t time, const char *tail,
		      size_t tail_size, const uint64_t *words, size_t size)
{
	op_put_u32(out, type);
	op_put_u32(out, 16 + size + tail_size);
	op_put_u64(out, time);
	op_put_bytes(out, words, size);
	op_put_bytes(out, tail, tail_size);
}

static void put_load(GString *out, uint64_t time, uint64_t address, uint64_t size, const char *name)
{
	put_record(out, 0, time, name, strlen(name) + 1, 0, address, address, size, 0);
}

/* Two 32-bit fields. */
static uint64_t pair(uint32_t first, uint32_t second)
{
	uint64_t word;

	memcpy(&word, (uint32_t[]){ first, second }, sizeof(word));
	return word;
}

UNIT_TEST(jit, the_latest_load_before_a_sample_names_it)
{
	enum {
		LOADS = 2000,
		SPAN = 20000
	};
	g_autoptr(GString) dump = new_jitdump(0);
	g_autofree struct op_symbol *loads = g_new(struct op_symbol, LOADS);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	uint32_t sites[LOADS];
	const char *expected[LOADS];
	g_auto(runtime) run = { 0 };

	for (uint64_t i = 0; i < LOADS; i++) {
		g_ptr_array_add(names, g_strdup_printf("f%u", (unsigned)i));
		loads[i] = (struct op_symbol){ names->pdata[i],
					       START + (i ? g_test_rand_int_range(0, SPAN) : 0),
					       i ? g_test_rand_int_range(1, 6000) : SPAN };
		put_load(dump, 2 * i + 1, loads[i].address, loads[i].size, loads[i].name);
	}
	start(&run, JITDUMP, dump);
	for (uint64_t i = 0; i < LOADS; i++) {
		uint64_t address = START + 200 * g_test_rand_int_range(0, SPAN / 200), latest = i;

		while (address - loads[latest].address >= loads[latest].size)
			latest--;
		expected[i] = loads[latest].name;
		sites[i] = hit(&run, address, 2 * i + 2);
	}
	stop(&run);
	for (unsigned i = 0; i < LOADS; i++)
		g_assert_cmpstr(name_of(&run, sites[i]), ==, expected[i]);
}

UNIT_TEST(jit, records_that_were_buffered_name_earlier_samples)
{
	g_autoptr(GString) dump = new_jitdump(0);
	g_auto(runtime) run = { 0 };
	uint32_t before, after, unknown, moved;

	put_load(dump, 10, START, 100, "old");
	start(&run, JITDUMP, dump);
	before = hit(&run, START, 20);
	after = hit(&run, START + 1, 40);
	unknown = hit(&run, START + 100, 40);
	moved = hit(&run, START + 500, 60);
	put_load(dump, 30, START, 101, "new");
	put_record(dump, 1, 50, "", 0, 0, START + 500, START, START + 500, 101, 0);
	rewrite(&run, JITDUMP, dump);
	stop(&run);
	g_assert_cmpstr(name_of(&run, before), ==, "old");
	g_assert_cmpstr(name_of(&run, after), ==, "new");
	g_assert_cmpstr(name_of(&run, unknown), ==, "new");
	g_assert_cmpstr(name_of(&run, moved), ==, "new");
}

UNIT_TEST(jit, maps_as_people_write_them)
{
	g_autoptr(GString) map = g_string_new("\xef\xbb\xbf"
					      "10000 10 with  blanks \r\n\nnonsense\n10100 5\n"
					      "10200 ffffffffffff huge\n0x1001A\t0xA\tlast");
	g_auto(runtime) run = { 0 };
	uint32_t first, gap, last, huge;

	start(&run, MAP, map);
	first = hit(&run, START + 15, 1);
	gap = hit(&run, START + 16, 1);
	last = hit(&run, START + 0x23, 1);
	huge = hit(&run, START + 0x200, 1);
	stop(&run);
	g_assert_cmpstr(name_of(&run, first), ==, "with  blanks");
	g_assert_null(name_of(&run, gap));
	g_assert_cmpstr(name_of(&run, last), ==, "last");
	g_assert_null(name_of(&run, huge));
}

UNIT_TEST(jit, a_map_that_is_written_anew_is_read_again)
{
	g_autoptr(GString) map = g_string_new("10000 10 first\n");
	g_auto(runtime) run = { 0 };
	uint32_t second;

	start(&run, MAP, map);
	second = hit(&run, START + 0x20, 1);
	rewrite(&run, MAP, g_string_prepend(map, "10020 10 second\n"));
	stop(&run);
	g_assert_cmpstr(name_of(&run, second), ==, "second");
}

UNIT_TEST(jit, a_map_from_before_the_process_is_ignored)
{
	g_autoptr(GString) map = g_string_new("10000 10 stale\n");
	g_auto(runtime) run = { 0 };

	start(&run, MAP, map);
	stop(&run);
	run.jit = op_jit_new(run.session, &run.sources, PID,
			     op_now(CLOCK_REALTIME) + OP_SECOND - ORIGIN);
	g_assert_null(name_of(&run, hit(&run, START, 1)));
}

/* As OProfile's library writes it: whole seconds, and rubbish in the unused bytes. */
static GString *new_agent_dump(void)
{
	struct op_dump_header header = { OP_DUMP_MAGIC, 1, 48, 8, 8, UINT32_MAX, 1000 };
	GString *dump = g_string_new_len((const char *)&header, sizeof(header));
	g_autoptr(GString) line = g_string_new(NULL);

	op_put_bytes(dump, "elf64-x86-64\0\0\0", 16);
	put_record(dump, OP_DUMP_LOAD, 1001, "f\0code", 6, START, 1, pair(4, UINT32_MAX));
	op_put_u32(line, 12);
	op_put_string(line, "f.c");
	put_record(dump, OP_DUMP_LINES, 1001, line->str, line->len, 1, pair(1, 9), START);
	put_record(dump, OP_DUMP_UNLOAD, 1003, "", 0, START);
	put_record(dump, OP_DUMP_LOAD, 1009, "g", 2, START, 0, pair(4, UINT32_MAX));
	return dump;
}

UNIT_TEST(jit, an_agents_function_lives_until_it_is_unloaded)
{
	g_autoptr(GString) dump = new_agent_dump();
	g_auto(runtime) run = { 0 };
	g_autofree char *line = NULL;
	uint32_t alive, gone;

	start(&run, AGENT_DUMP, dump);
	alive = hit(&run, START, OP_SECOND + 1);
	gone = hit(&run, START, 5 * OP_SECOND);
	g_assert_cmpstr(name_of(&run, hit(&run, START, 9 * OP_SECOND)), ==, "g");
	g_assert_cmpstr(name_of(&run, alive), ==, "f");
	g_assert_null(name_of(&run, gone));
	line = line_of(&run, alive);
	g_assert_cmpstr(line, ==, "f.c:12");
}

UNIT_TEST(jit, a_damaged_dump_keeps_what_came_before)
{
	for (unsigned round = 0; round < 300; round++) {
		g_autoptr(GString) dump = new_agent_dump();
		const int32_t first_load_end = 48 + 46;
		int32_t place = g_test_rand_int_range(first_load_end, (int32_t)dump->len);
		g_auto(runtime) run = { 0 };
		uint32_t site;

		if (round % 2)
			g_string_truncate(dump, place);
		else
			dump->str[place] = (char)(round % 4 ? g_test_rand_int() : 0);
		start(&run, AGENT_DUMP, dump);
		site = hit(&run, START + 3, OP_SECOND);
		stop(&run);
		g_free(line_of(&run, site));
		g_assert_cmpstr(run.session->symbols.rows[0].name, ==, "f");
	}
}

UNIT_TEST(jit, v8s_lines_are_shifted_and_their_names_repaired)
{
	static const char spoilt[] = "\xed\0\0\0\0\0\0\0\xb9\0\0\0\0\0\0\0/hot.js";
	g_autoptr(GString) dump = new_jitdump(0xDEADBEEF);
	g_autofree char *repaired = NULL, *dropped = NULL;
	g_auto(runtime) run = { 0 };

	put_record(dump, 2, 1, spoilt, sizeof(spoilt), START, 1, START + 0x40, pair(4, 0));
	put_load(dump, 1, START, 8, "JS:*f /home/user/proje/hot.js:2:18");
	put_record(dump, 2, 1, spoilt, sizeof(spoilt), START + 8, 1, START + 0x48, pair(4, 0));
	put_load(dump, 1, START + 8, 8, "JS:*g /home/user/proje/not.js:2:18");
	start(&run, JITDUMP, dump);
	repaired = line_of(&run, hit(&run, START, 2));
	dropped = line_of(&run, hit(&run, START + 8, 2));
	g_assert_cmpstr(repaired, ==, "/home/user/proje/hot.js:4");
	g_assert_null(dropped);
}

UNIT_TEST(jit, java_names)
{
	static const char *const cases[][2] = {
		{ "Ljava/lang/String;indexOf(II)I", "int java.lang.String.indexOf(int, int)" },
		{ "La/B$C;<init>([[JLa/D;Z)V~2", "void a.B$C.<init>(long[][], a.D, boolean)~2" },
		{ "LA;f()[LB;%75", "B[] A.f()%75" },
		{ "Load", NULL },
		{ "LA;f(I", NULL },
		{ "LA;f(Q)V", NULL },
		{ "LA;f()", NULL },
		{ "LA;f()Vx", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *readable = op_java_name(cases[i][0]);

		g_assert_cmpstr(readable, ==, cases[i][1]);
	}
}
