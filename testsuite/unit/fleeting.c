/* Which mappings make a recorder look at its samples without delay. */
#include "libop/convert/tracker.h"
#include "testsuite/unit/unit.h"

#define PROGRAM "/home/user/app"

static void map(op_tracker *tracker, uint64_t start, const char *path)
{
	struct op_record record = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, .pid = 7, .tid = 7,
				    .mmap = { start, 0x1000, .path = path, .executable = true } };

	op_tracker_follow(tracker, &record);
}

static bool is_fleeting(const char *path)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &(struct op_code_sources){ 0 });

	map(tracker, 0x1000, PROGRAM);
	map(tracker, 0x2000, path);
	return op_tracker_has_fleeting_code(tracker);
}

UNIT_TEST(fleeting, generated_code_and_private_libraries_are)
{
	g_assert_true(is_fleeting("//anon"));
	g_assert_true(is_fleeting("/home/user/lib/plugin.so"));
	g_assert_true(is_fleeting("/usr/src/app/plugin.so"));
	g_assert_true(is_fleeting("/libplugin.so"));
}

UNIT_TEST(fleeting, programs_and_system_libraries_are_not)
{
	g_assert_false(is_fleeting(PROGRAM));
	g_assert_false(is_fleeting("[vdso]"));
	g_assert_false(is_fleeting("/usr/lib/x86_64-linux-gnu/libc.so.6"));
	g_assert_false(is_fleeting("/usr/lib64/libc.so.6"));
	g_assert_false(is_fleeting("/lib/ld-musl-x86_64.so.1"));
}
