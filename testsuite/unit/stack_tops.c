#include "pe_profiling/live/stack_tops.h"

#include <sys/auxv.h>
#include <unistd.h>

#include "libop/convert/unwind_arch.h"
#include "libutil/clock.h"
#include "pe_profiling/live/tasks.h"
#include "testsuite/unit/unit.h"

#define COPIED 20000
#define FRAMES 4000
#define MANY 100

/* How much is left of the last of @count samples of ours, taken at @time with this @sp. */
static size_t left_of(op_stack_tops *tops, int count, uint64_t sp, uint64_t time)
{
	const struct op_unwind_arch *arch = op_unwind_arch(PERF_SAMPLE_REGS_ABI_64);
	struct op_record record = { 0 };
	uint64_t regs[64] = { 0 };

	regs[arch->sampled_as[arch->sp]] = sp;
	while (count--) {
		record = (struct op_record){
			PERF_RECORD_SAMPLE, .pid = getpid(), .tid = getpid(), .time = time,
			.sample = { .regs_abi = PERF_SAMPLE_REGS_ABI_64,
				    .regs_mask = UINT64_MAX,
				    .regs = op_cursor_over(regs, sizeof(regs), false),
				    .stack.size = COPIED }
		};
		op_stack_tops_trim(tops, &record);
	}
	return record.sample.stack.size;
}

static bool can_unwind(void)
{
	if (!op_unwind_arch(PERF_SAMPLE_REGS_ABI_64))
		g_test_skip("no unwinder for this processor");
	return op_unwind_arch(PERF_SAMPLE_REGS_ABI_64);
}

UNIT_TEST(stack_tops, the_first_lies_between_frames_and_strings)
{
	g_assert_cmphex(op_first_stack_pointer(getpid()), >, (uintptr_t)__builtin_frame_address(0));
	g_assert_cmphex(op_first_stack_pointer(getpid()), <, getauxval(AT_EXECFN));
}

UNIT_TEST(stack_tops, only_what_is_above_the_first_frame_is_cut)
{
	uint64_t first = op_first_stack_pointer(getpid()), before = op_now(CLOCK_MONOTONIC);
	op_stack_tops tops = { 0 };

	if (!can_unwind())
		return;
	g_assert_cmpuint(left_of(&tops, MANY, first - FRAMES, before), ==, COPIED);
	g_assert_cmpuint(left_of(&tops, 1, first - FRAMES, UINT64_MAX), >=, FRAMES);
	g_assert_cmpuint(left_of(&tops, 1, first - FRAMES, UINT64_MAX), <, FRAMES + 1000);
	g_assert_cmpuint(left_of(&tops, 1, first - COPIED, UINT64_MAX), ==, COPIED);
	g_assert_cmpuint(left_of(&tops, 1, first + COPIED, UINT64_MAX), ==, COPIED);
}

UNIT_TEST(stack_tops, one_is_forgotten_when_another_program_may_run)
{
	struct op_record doubts[] = {
		{ PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, .pid = getpid(), .tid = getpid() },
		{ PERF_RECORD_FORK, .pid = getpid(), .tid = getpid() },
		{ PERF_RECORD_LOST, .misc = OP_RECORD_MISC_TASKS_LOST },
	};
	uint64_t sp = op_first_stack_pointer(getpid()) - FRAMES;
	op_stack_tops tops = { 0 };

	for (size_t i = 0; can_unwind() && i < G_N_ELEMENTS(doubts); i++) {
		g_assert_cmpuint(left_of(&tops, MANY, sp, UINT64_MAX), <, COPIED);
		op_stack_tops_trim(&tops, &doubts[i]);
		g_assert_cmpuint(left_of(&tops, 1, sp, UINT64_MAX), ==, COPIED);
	}
}
