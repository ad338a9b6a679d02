#include "pe_profiling/live/overlap.h"
#include "testsuite/unit/unit.h"

static bool repeats(op_overlap *overlap, uint32_t type, uint32_t tid, uint32_t cpu, uint64_t id)
{
	return op_overlap_is_repeat(
		overlap, &(struct op_record){ .type = type, .tid = tid, .cpu = cpu, .id = id });
}

UNIT_TEST(overlap, keeps_one_descriptor_for_each_thread_and_cpu)
{
	op_overlap *overlap = op_overlap_new();

	g_assert_false(repeats(overlap, PERF_RECORD_SAMPLE, 7, 0, 100));
	g_assert_true(repeats(overlap, PERF_RECORD_SAMPLE, 7, 0, 200));
	g_assert_false(repeats(overlap, PERF_RECORD_SAMPLE, 7, 0, 100));
	g_assert_false(repeats(overlap, PERF_RECORD_SAMPLE, 7, 1, 201));
	g_assert_false(repeats(overlap, PERF_RECORD_SAMPLE, 8, 0, 200));
	g_assert_false(repeats(overlap, PERF_RECORD_FORK, 7, 0, 300));
	g_assert_false(repeats(overlap, PERF_RECORD_SAMPLE, 7, 0, 200));
	op_overlap_free(overlap);
}
