/* Traces made with libipt's encoder, through two programs that lie at one address. */
#include <elf.h>
#include <intel-pt.h>

#include "libop/convert/itrace.h"
#include "libutil/encode.h"
#include "testsuite/unit/perf_file.h"
#include "testsuite/unit/unit.h"

#define WORD sizeof(uint64_t)
#define RECORD_TRACE_INFO 70
#define RECORD_TRACE 71
#define PT_TYPE 8
#define TSC_BIT 0x400
#define BASE 0x400000
#define KERNEL UINT64_C(0xffffffff81000000)
/* A record's time is TIME_ZERO and half the time stamp counter. */
#define TIME_ZERO 5000
#define TSC(time) (UINT64_C(2) * ((time)-TIME_ZERO))

/* Each ends in an instruction that leaves it.  They differ in where instructions begin. */
#define SHORT_CODE "\x90\x0f\x05"	     /* nop; syscall */
#define LONG_CODE "\x48\x89\xc3\x90\x0f\x05" /* mov; nop; syscall */
#define KERNEL_CODE "\x90\x48\x0f\x07"	     /* nop; sysret */

struct elf {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
};

typedef struct scene {
	const char *directory;
	perf_file file;
	struct op_itrace_options options;
	uint8_t trace[1024];
	struct pt_encoder *encoder;
	op_tracker *tracker;
	GString *listing;
	struct op_itrace_gaps gaps;
} scene;

static void write_code(const scene *test, const char *name, const char *code)
{
	struct elf elf = {
		.header = { .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
					 ELFDATA2LSB, EV_CURRENT },
			    .e_type = ET_EXEC,
			    .e_machine = EM_X86_64,
			    .e_version = EV_CURRENT,
			    .e_phoff = sizeof(Elf64_Ehdr),
			    .e_phentsize = sizeof(Elf64_Phdr),
			    .e_phnum = 1 },
		.segment = { .p_type = PT_LOAD,
			     .p_offset = sizeof(elf),
			     .p_vaddr = KERNEL,
			     .p_filesz = strlen(code) },
	};
	g_autoptr(GString) bytes =
		g_string_append(g_string_new_len((char *)&elf, sizeof(elf)), code);

	unit_write(test->directory, name, bytes->str, (gssize)bytes->len);
}

static void map(scene *test, uint32_t pid, uint64_t time, const char *path)
{
	perf_file_mmap(&test->file, PERF_RECORD_MISC_USER, pid, time,
		       (struct op_mmap){ BASE, 0x1000, sizeof(struct elf), .path = path });
}

static void emit(scene *test, struct pt_packet packet)
{
	g_assert_cmpint(pt_enc_next(test->encoder, &packet), >, 0);
}

static void emit_ip(scene *test, enum pt_packet_type type, uint64_t ip)
{
	emit(test, (struct pt_packet){
			   type, .payload.ip = { ip ? pt_ipc_full : pt_ipc_suppressed, ip } });
}

static void emit_time(scene *test, uint64_t time)
{
	if (time)
		emit(test, (struct pt_packet){ ppt_tsc, .payload.tsc.tsc = TSC(time) });
}

static void emit_sync(scene *test, uint64_t time)
{
	emit(test, (struct pt_packet){ .type = ppt_psb });
	emit_time(test, time);
	emit(test,
	     (struct pt_packet){ ppt_mode, .payload.mode = { pt_mol_exec, .bits.exec.csl = 1 } });
	emit(test, (struct pt_packet){ .type = ppt_psbend });
}

/* Whatever program is at BASE runs up to its system call. */
static void emit_run(scene *test, uint64_t time)
{
	emit_time(test, time);
	emit_ip(test, ppt_tip_pge, BASE);
	emit_ip(test, ppt_tip_pgd, 0);
}

static void set_up(scene *test, bool timed)
{
	const uint64_t info[] = { PT_TYPE, 1, 1, TIME_ZERO, true, TSC_BIT };
	struct pt_config config = { sizeof(config), .begin = test->trace,
				    .end = test->trace + sizeof(test->trace) };

	*test = (scene){ unit_directory(), perf_file_new(false), .listing = g_string_new(NULL) };
	test->encoder = pt_alloc_encoder(&config);
	test->file.attr.type = PT_TYPE;
	test->file.attr.config = timed ? TSC_BIT : 0;
	perf_file_begin(&test->file, RECORD_TRACE_INFO, 0);
	perf_file_put(&test->file, 1, WORD);
	for (size_t i = 0; i < G_N_ELEMENTS(info); i++)
		perf_file_put(&test->file, info[i], WORD);
	perf_file_end(&test->file);
	write_code(test, "short", SHORT_CODE);
	write_code(test, "long", LONG_CODE);
	map(test, 1, 0, "/short");
	map(test, 2, 0, "/long");
	emit_sync(test, timed ? TIME_ZERO + 1 : 0);
}

static void tear_down(scene *test)
{
	pt_free_encoder(test->encoder);
	perf_file_clear(&test->file);
	g_string_free(test->listing, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, tear_down)

static uint64_t trace_size(const scene *test)
{
	uint64_t size = 0;

	pt_enc_get_offset(test->encoder, &size);
	return size;
}

/* Of @cpu or, for OP_NONE, of task 1. */
static void put_piece(scene *test, uint32_t cpu, uint64_t start, uint64_t end)
{
	const uint64_t words[] = { (end - start + WORD - 1) / WORD * WORD, start, 0 };
	const uint32_t halves[] = { cpu + 1, 1, cpu, 0 };

	perf_file_begin(&test->file, RECORD_TRACE, 0);
	op_put_bytes(test->file.records, words, sizeof(words));
	op_put_bytes(test->file.records, halves, sizeof(halves));
	perf_file_end(&test->file);
	op_put_bytes(test->file.records, test->trace + start, end - start);
	op_put_padding(test->file.records, WORD);
}

static void put_switch(scene *test, uint32_t cpu, uint64_t time, uint32_t next)
{
	perf_file_begin(&test->file, PERF_RECORD_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT);
	perf_file_put(&test->file, next, 4);
	perf_file_put(&test->file, next, 4);
	perf_file_end_with(&test->file, 99, time, cpu);
}

static bool list(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	scene *test = data;

	op_tracker_follow(test->tracker, record);
	if (record->type == PERF_RECORD_SAMPLE)
		g_string_append_printf(test->listing, "%u%c%u ", record->tid,
				       op_record_in_kernel(record) ? 'k' : 'u',
				       (unsigned)record->sample.ip & 0xff);
	return true;
}

/* Each instruction as its task, u or k, and its offset in the code. */
static const char *decode(scene *test)
{
	g_autoptr(GString) bytes = perf_file_bytes(&test->file, false);
	g_autoptr(op_recording) recording =
		perf_file_open(test->directory, bytes->str, bytes->len, NULL);
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker =
		op_tracker_new(session, &(struct op_code_sources){ .root = test->directory });
	op_itrace *itrace = op_itrace_new(recording, &test->options, NULL);

	test->tracker = tracker;
	g_string_truncate(test->listing, 0);
	g_assert_true(op_itrace_replay(itrace, tracker, list, test, NULL));
	test->gaps = op_itrace_gaps(itrace);
	op_itrace_free(itrace);
	return g_strchomp(test->listing->str);
}

UNIT_TEST(intel_pt, switches_follow_converted_time)
{
	g_auto(scene) test;

	set_up(&test, true);
	put_switch(&test, 0, 5100, 1);
	emit_run(&test, 5150);
	put_switch(&test, 0, 5200, 2);
	emit_run(&test, 5250);
	put_switch(&test, 0, 5300, 1);
	emit_run(&test, 5290);
	put_piece(&test, 0, 0, trace_size(&test));
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 2u0 2u3 2u4 2u0 2u3 2u4");
	test.options.tsc_offset = 20;
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 2u0 2u3 2u4 1u0 1u1");
}

UNIT_TEST(intel_pt, cpus_are_merged_by_time)
{
	g_auto(scene) test;
	uint64_t first;

	set_up(&test, true);
	put_switch(&test, 0, 5100, 1);
	put_switch(&test, 1, 5100, 2);
	emit_run(&test, 5200);
	emit_run(&test, 5400);
	first = trace_size(&test);
	emit_sync(&test, 5010);
	emit_run(&test, 5300);
	put_piece(&test, 1, first, trace_size(&test));
	put_piece(&test, 0, 0, first);
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 2u0 2u3 2u4 1u0 1u1");
}

UNIT_TEST(intel_pt, what_snapshots_repeat_counts_once_even_across_an_empty_one)
{
	const uint64_t info[] = { 1, PT_TYPE, 1, 1, TIME_ZERO, true, TSC_BIT, 0, 0, true };
	g_auto(scene) test;
	uint64_t first;

	set_up(&test, true);
	perf_file_begin(&test.file, RECORD_TRACE_INFO, 0);
	op_put_bytes(test.file.records, info, sizeof(info));
	perf_file_end(&test.file);
	put_switch(&test, 0, 5100, 1);
	emit_run(&test, 5200);
	first = trace_size(&test);
	emit_run(&test, 5300);
	put_piece(&test, 0, 0, first);
	put_piece(&test, 0, first, first);
	put_piece(&test, 0, 0, trace_size(&test));
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 1u0 1u1");
}

UNIT_TEST(intel_pt, code_is_that_of_its_moment)
{
	for (int timed = 0; timed < 2; timed++) {
		g_auto(scene) test;

		set_up(&test, timed);
		emit_run(&test, timed ? 5100 : 0);
		perf_file_begin(&test.file, PERF_RECORD_AUX, 0);
		op_put_bytes(test.file.records, (uint64_t[]){ 0, trace_size(&test), 0 }, 3 * WORD);
		perf_file_end_with(&test.file, 1, 5150, 0);
		map(&test, 1, 5200, "/long");
		emit_run(&test, timed ? 5300 : 0);
		put_piece(&test, OP_NONE, 0, trace_size(&test));
		g_assert_cmpstr(decode(&test), ==, "1u0 1u1 1u0 1u3 1u4");
	}
}

/* The switch is recorded before the trace has left user code. */
UNIT_TEST(intel_pt, a_switch_waits_for_the_kernel)
{
	g_auto(scene) test;
	g_autofree char *kcore = NULL;

	set_up(&test, true);
	write_code(&test, "kcore", KERNEL_CODE);
	test.options.kcore = kcore = g_build_filename(test.directory, "kcore", NULL);
	put_switch(&test, 0, 5100, 1);
	emit_time(&test, 5150);
	emit_ip(&test, ppt_tip_pge, BASE);
	put_switch(&test, 0, 5200, 2);
	emit_time(&test, 5250);
	emit_ip(&test, ppt_tip, KERNEL);
	emit_ip(&test, ppt_tip, BASE);
	emit_ip(&test, ppt_tip_pgd, 0);
	put_piece(&test, 0, 0, trace_size(&test));
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 2k0 2k1 2u0 2u3 2u4");
	test.options.kernel_start = KERNEL + 0x1000;
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1");
	g_assert_cmpuint(test.gaps.missing_code, ==, 1);
}

static void put_poke(scene *test, uint64_t time, uint64_t address, const char *old, const char *new)
{
	perf_file_begin(&test->file, PERF_RECORD_TEXT_POKE, PERF_RECORD_MISC_KERNEL);
	perf_file_put(&test->file, address, WORD);
	perf_file_put(&test->file, strlen(old), 2);
	perf_file_put(&test->file, strlen(new), 2);
	g_string_append(g_string_append(test->file.records, old), new);
	op_put_padding(test->file.records, WORD);
	perf_file_end_with(&test->file, 1, time, 0);
}

UNIT_TEST(intel_pt, the_kernel_runs_as_it_was_last_patched)
{
	g_auto(scene) test;
	g_autofree char *kcore = NULL;

	set_up(&test, true);
	write_code(&test, "kcore", "\x90" KERNEL_CODE);
	test.options.kcore = kcore = g_build_filename(test.directory, "kcore", NULL);
	put_switch(&test, 0, 5100, 1);
	put_poke(&test, 5200, KERNEL, "\x90\x90", "\x66\x90");
	put_poke(&test, 5300, KERNEL + 0x1010, "", KERNEL_CODE); /* a trampoline */
	for (uint64_t time = 5150; time < 5400; time += 100) {
		emit_time(&test, time);
		emit_ip(&test, ppt_tip_pge, time < 5300 ? KERNEL : KERNEL + 0x1010);
		emit_ip(&test, ppt_tip_pgd, 0);
	}
	put_piece(&test, 0, 0, trace_size(&test));
	g_assert_cmpstr(decode(&test), ==, "1k0 1k1 1k2 1k0 1k2 1k16 1k17");
}

UNIT_TEST(intel_pt, decoding_resumes_after_gaps)
{
	g_auto(scene) test;

	set_up(&test, false);
	emit_run(&test, 0);
	emit(&test, (struct pt_packet){ .type = ppt_ovf });
	emit_ip(&test, ppt_fup, BASE + 1);
	emit_ip(&test, ppt_tip_pgd, 0);
	emit_ip(&test, ppt_tip_pge, BASE + 0x100000);
	emit_ip(&test, ppt_tip_pgd, 0);
	emit_sync(&test, 0);
	emit_run(&test, 0);
	put_piece(&test, OP_NONE, 0, trace_size(&test));
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 1u1 1u0 1u1");
	g_assert_cmpmem(&test.gaps, sizeof(test.gaps),
			(&(struct op_itrace_gaps){ .overflows = 1, .missing_code = 1 }),
			sizeof(test.gaps));
}

UNIT_TEST(intel_pt, pieces_join_unless_one_is_missing)
{
	g_auto(scene) test;
	uint64_t end, resumed;

	set_up(&test, false);
	emit_run(&test, 0);
	end = trace_size(&test);
	emit_run(&test, 0);
	resumed = trace_size(&test);
	emit_sync(&test, 0);
	emit_run(&test, 0);
	put_piece(&test, OP_NONE, 0, end - 4); /* in the middle of a packet */
	put_piece(&test, OP_NONE, end - 4, end);
	put_piece(&test, OP_NONE, resumed, trace_size(&test));
	g_assert_cmpstr(decode(&test), ==, "1u0 1u1 1u0 1u1");
	g_assert_cmpuint(test.gaps.lost_data, ==, 1);
	g_assert_cmpuint(test.gaps.errors, ==, 0);
}
