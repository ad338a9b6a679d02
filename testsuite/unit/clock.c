#include "libutil/clock.h"

#include "testsuite/unit/unit.h"

UNIT_TEST(clock, times_stop_at_the_ends_of_the_range)
{
	g_assert_cmpint(op_time_after(-5, 7), ==, 2);
	g_assert_cmpint(op_time_after(1, INT64_MAX), ==, INT64_MAX);
	g_assert_cmpint(op_time_after(INT64_MIN, UINT64_MAX), ==, INT64_MAX);
	g_assert_cmpint(op_time_between(-5, 2), ==, 7);
	g_assert_cmpint(op_time_between(2, INT64_MIN), ==, 0);
	g_assert_cmpint(op_time_between(INT64_MIN, 2), ==, INT64_MAX);
}
