/* Reading perf.data: order, losses, compression, damage, and whose code names it. */
#include <zstd.h>

#include "libop/convert/tracker.h"
#include "libop/record/order.h"
#include "libutil/encode.h"
#include "libutil/error.h"
#include "pe_profiling/intake/recorded_code.h"
#include "testsuite/unit/perf_file.h"
#include "testsuite/unit/unit.h"

#define WORD sizeof(uint64_t)
#define SAMPLE_SIZE (5 * WORD)
#define RECORD_COMPRESSED 81
#define KERNEL_TEXT UINT64_C(0xffffffff9a000000)
#define MODULE_TEXT UINT64_C(0xffffffffc0100000)

struct seen {
	uint64_t samples, lost, time, ip;
};

/* Addresses count up, so they show the order of samples that have one time. */
static bool see_in_order(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct seen *seen = data;

	if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES)
		seen->lost += record->lost;
	if (record->type != PERF_RECORD_SAMPLE)
		return true;
	g_assert_cmpuint(record->time, >=, seen->time);
	g_assert_true(record->time > seen->time || record->sample.ip > seen->ip);
	*seen = (struct seen){ seen->samples + 1, seen->lost, record->time, record->sample.ip };
	return true;
}

static struct seen read_whole(const perf_file *file, bool as_pipe)
{
	g_autoptr(GString) bytes = perf_file_bytes(file, as_pipe);
	g_autoptr(op_recording) recording =
		perf_file_open(unit_directory(), bytes->str, bytes->len, NULL);
	struct seen seen = { 0 };

	g_assert_true(op_recording_replay(recording, see_in_order, &seen, NULL));
	g_assert_false(recording->truncated);
	return seen;
}

/* Each round holds the rings of four CPUs, and reaches back into the one before. */
static void put_rounds(perf_file *file, unsigned rounds)
{
	uint64_t ip = 0;

	for (uint64_t round = 1; round <= rounds; round++) {
		for (uint64_t cpu = 0; cpu < 4; cpu++)
			for (uint64_t i = 0; i < 5; i++)
				perf_file_sample(file, 1, 100 * round + 30 * i + cpu % 3, ++ip);
		perf_file_round(file);
	}
}

UNIT_TEST(recording, rounds_come_in_time_order)
{
	for (int form = 0; form < 4; form++) {
		g_auto(perf_file) file = perf_file_new(form & 1);

		put_rounds(&file, 300);
		g_assert_cmpuint(read_whole(&file, form & 2).samples, ==, 6000);
	}
}

UNIT_TEST(recording, order_is_exact_beyond_memory)
{
	g_autoptr(op_layout) layout = op_layout_new();
	g_autoptr(op_order) order = op_order_new(layout, 50 * SAMPLE_SIZE);
	g_auto(perf_file) file = perf_file_new(false);
	struct seen seen = { 0 };
	struct op_record record;

	op_layout_add_event(layout, &(struct op_stream_event){ .attr = file.attr });
	for (uint64_t i = 1; i <= 5000; i++) {
		g_string_truncate(file.records, 0);
		perf_file_sample(&file, 1, i / 1000 * 100 + g_test_rand_int_range(1, 150), i);
		g_assert_true(
			op_record_decode(layout, file.records->str, SAMPLE_SIZE, &record, NULL));
		g_assert_true(op_order_add(order, &record, record.time, NULL));
		if (i % 1000 == 999)
			g_assert_true(op_order_release(order, i / 1000 * 100 + 100, see_in_order,
						       &seen, NULL));
	}
	g_assert_cmpuint(seen.samples, >, 4000);
	g_assert_true(op_order_release(order, UINT64_MAX, see_in_order, &seen, NULL));
	g_assert_cmpuint(seen.samples, ==, 5000);
}

static void put_loss(perf_file *file, uint32_t type, uint64_t time, uint64_t count)
{
	perf_file_begin(file, type, 0);
	if (type == PERF_RECORD_LOST)
		perf_file_put(file, 0, WORD);
	perf_file_put(file, count, WORD);
	perf_file_end_with(file, 1, time, 0);
}

UNIT_TEST(recording, a_loss_counts_once)
{
	g_auto(perf_file) file = perf_file_new(false);

	file.attr.read_format = PERF_FORMAT_LOST;
	put_loss(&file, PERF_RECORD_LOST, 10, 14);
	put_loss(&file, PERF_RECORD_LOST_SAMPLES, 0, 14); /* perf's total of the same */
	g_assert_cmpuint(read_whole(&file, false).lost, ==, 14);
	put_loss(&file, PERF_RECORD_LOST_SAMPLES, 0, 5);    /* which no ring lived to report */
	put_loss(&file, PERF_RECORD_LOST_SAMPLES, 20, 100); /* by the hardware */
	g_assert_cmpuint(read_whole(&file, false).lost, ==, 119);
}

/* Cuts the compressed stream, and so the records in it, at random places. */
static void compress_records(perf_file *file)
{
	g_autoptr(GString) plain = file->records;
	g_autofree char *packed = g_malloc(ZSTD_compressBound(plain->len));
	size_t size =
		ZSTD_compress(packed, ZSTD_compressBound(plain->len), plain->str, plain->len, 1);

	file->records = g_string_new(NULL);
	for (size_t at = 0, step; at < size; at += step) {
		step = g_test_rand_int_range(1, 5000);
		perf_file_begin(file, RECORD_COMPRESSED, 0);
		op_put_bytes(file->records, packed + at, MIN(step, size - at));
		perf_file_end(file);
	}
}

UNIT_TEST(recording, records_span_compressed_ones)
{
	g_auto(perf_file) file = perf_file_new(true);

	put_rounds(&file, 1000);
	compress_records(&file);
	g_assert_cmpuint(read_whole(&file, false).samples, ==, 20000);
}

UNIT_TEST(recording, any_cut_yields_the_whole_records)
{
	const char *directory = unit_directory();
	g_auto(perf_file) file = perf_file_new(false);

	for (uint64_t i = 1; i <= 6; i++)
		perf_file_sample(&file, 1, i, i);
	for (int as_pipe = 0; as_pipe < 2; as_pipe++) {
		g_autoptr(GString) bytes = perf_file_bytes(&file, as_pipe);
		size_t start = bytes->len - file.records->len;

		for (size_t size = 0; size < bytes->len; size++) {
			g_autoptr(op_recording) recording =
				perf_file_open(directory, bytes->str, size, NULL);
			struct seen seen = { 0 };

			g_assert_cmpint(!recording, ==, size < start);
			if (!recording)
				continue;
			g_assert_true(op_recording_replay(recording, see_in_order, &seen, NULL));
			g_assert_cmpuint(seen.samples, ==, (size - start) / SAMPLE_SIZE);
			g_assert_cmpint(recording->truncated, ==,
					!as_pipe || (size - start) % SAMPLE_SIZE);
		}
	}
}

static bool follow(const struct op_record *record, void *tracker, GError **error G_GNUC_UNUSED)
{
	op_tracker_follow(tracker, record);
	return true;
}

static void put_kernel(perf_file *file)
{
	perf_file_mmap(file, PERF_RECORD_MISC_KERNEL, OP_NONE, 0,
		       (struct op_mmap){ KERNEL_TEXT, 0x1000, KERNEL_TEXT,
					 .path = "[kernel.kallsyms]_text" });
	perf_file_mmap(file, PERF_RECORD_MISC_KERNEL, OP_NONE, 0,
		       (struct op_mmap){ MODULE_TEXT, 0x1000, .path = "/lib/modules/a-b.ko.xz" });
	perf_file_mmap(file, PERF_RECORD_MISC_KERNEL, OP_NONE, 0,
		       (struct op_mmap){ MODULE_TEXT + 0x2000, 0x1000, .path = "[moved]" });
}

UNIT_TEST(recording, damage_is_read_or_refused_with_an_offset)
{
	const char *directory = unit_directory();
	unsigned refused = 0;

	for (int i = 0; i < 2000; i++) {
		g_auto(perf_file) file = perf_file_new(i & 1);
		g_autoptr(op_session) session = op_session_new();
		g_autoptr(op_tracker) tracker =
			op_tracker_new(session, &(struct op_code_sources){ 0 });
		g_autoptr(op_recording) recording = NULL;
		g_autoptr(GString) bytes = NULL;
		g_autoptr(GError) error = NULL;

		put_kernel(&file);
		put_rounds(&file, 1);
		if (i & 4)
			compress_records(&file);
		bytes = perf_file_bytes(&file, i & 2);
		for (int j = 0; j < 4; j++)
			bytes->str[g_test_rand_int_range(0, (int)bytes->len)] =
				(char)g_test_rand_int();
		recording = perf_file_open(directory, bytes->str, bytes->len, &error);
		if (recording && op_recording_replay(recording, follow, tracker, &error))
			continue;
		g_assert_error(error, OP_ERROR, OP_ERROR_CORRUPT);
		g_assert_nonnull(strstr(error->message, "perf.data: offset "));
		refused++;
	}
	g_assert_cmpuint(refused, >, 200);
}

static const char *kernel_name(op_tracker *tracker, uint64_t address)
{
	const op_session *session = op_tracker_session(tracker);
	uint32_t site = op_tracker_site(tracker, NULL, address, false);
	uint32_t symbol = session->sites.rows[site].symbol;

	return symbol == OP_NONE ? NULL : session->symbols.rows[symbol].name;
}

static void check_kernel_names(const char *directory, const char *kallsyms)
{
	g_auto(perf_file) file = perf_file_new(false);
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_recording) recording = NULL;
	g_autoptr(GString) bytes = NULL;
	op_recorded_code code = { 0 };
	op_tracker *tracker;

	put_kernel(&file);
	bytes = perf_file_bytes(&file, false);
	recording = perf_file_open(directory, bytes->str, bytes->len, NULL);
	g_assert_true(op_recorded_code_find(&code, recording, kallsyms, NULL, NULL));
	g_assert_null(code.sources.vdsos[OP_ABI_NATIVE]);
	op_recorded_code_wait(&code);
	tracker = op_tracker_new(session, &code.sources);
	g_assert_true(op_recording_replay(recording, follow, tracker, NULL));
	g_assert_cmpstr(kernel_name(tracker, KERNEL_TEXT + 0x210), ==, kallsyms ? "second" : NULL);
	g_assert_cmpstr(kernel_name(tracker, MODULE_TEXT + 0x10), ==,
			kallsyms ? "in_module" : NULL);
	g_assert_null(kernel_name(tracker, MODULE_TEXT + 0x2900));
	op_tracker_free(tracker);
	op_recorded_code_clear(&code);
}

UNIT_TEST(recording, a_foreign_kernel_is_named_only_by_its_own_list)
{
	const char *directory = unit_directory();
	g_autofree char *kallsyms = g_build_filename(directory, "kallsyms", NULL);

	/* Of another boot, in which the text and one module lay elsewhere. */
	unit_write(
		directory, "kallsyms",
		"ffffffff81000000 T _text\r\nffffffff81000100 T first\r\n"
		"ffffffff81000200 t second\r\nffffffff81001000 T _etext\r\n"
		"ffffffffc0100000 t in_module\t[a_b]\r\nffffffffc0102800 t elsewhere\t[moved]\r\n",
		-1);
	check_kernel_names(directory, NULL);
	check_kernel_names(directory, kallsyms);
}
