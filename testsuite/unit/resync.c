#include "pe_profiling/live/resync.h"

#include <unistd.h>

#include "testsuite/unit/unit.h"

static bool count_mappings(const struct op_record *record, void *count,
			   GError **error G_GNUC_UNUSED)
{
	g_assert_cmpuint(record->time, ==, 7);
	*(int *)count += op_record_is_mmap(record) && strstr(record->mmap.path, "unit-tests");
	return true;
}

static void follow(struct op_resync *resync, uint32_t type, uint16_t misc)
{
	op_resync_follow(resync, &(struct op_record){ type, misc, .pid = getpid(), .time = 7 });
}

UNIT_TEST(resync, describes_a_process_only_if_it_stayed_as_it_was_read)
{
	static const struct {
		uint32_t type;
		uint16_t misc;
		bool is_described, is_read_again;
	} meanwhile[] = {
		{ PERF_RECORD_SAMPLE, 0, true, false },
		{ PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, false, false },
		{ PERF_RECORD_MMAP2, 0, false, true },
		{ PERF_RECORD_FORK, 0, false, true },
		{ PERF_RECORD_LOST, OP_RECORD_MISC_TASKS_LOST, false, true },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(meanwhile); i++) {
		struct op_resync resync = { 0 };
		int mappings = 0;

		follow(&resync, PERF_RECORD_SAMPLE, 0);
		g_assert_false(op_resync_read(&resync));
		follow(&resync, PERF_RECORD_LOST, OP_RECORD_MISC_TASKS_LOST);
		follow(&resync, PERF_RECORD_SAMPLE, 0);
		g_assert_true(op_resync_read(&resync));
		follow(&resync, meanwhile[i].type, meanwhile[i].misc);
		g_assert_true(op_resync_describe(&resync, count_mappings, &mappings, NULL));
		g_assert_cmpint(mappings > 0, ==, meanwhile[i].is_described);
		follow(&resync, PERF_RECORD_SAMPLE, 0);
		g_assert_cmpint(op_resync_read(&resync), ==, meanwhile[i].is_read_again);
		op_resync_clear(&resync);
	}
}
