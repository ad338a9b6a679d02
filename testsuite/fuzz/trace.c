/* A perf.data with an Intel PT trace, whose code is in FUZZ_ROOT. */
#include "libutil/error.h"
#include "pe_profiling/intake/intake.h"
#include "testsuite/fuzz/fuzz.h"

/* A few bytes of trace can stand for millions. */
#define MOST_RECORDS 4096

struct follower {
	op_tracker *tracker;
	unsigned records;
};

static bool follow(const struct op_record *record, void *data, GError **error)
{
	struct follower *follower = data;

	op_tracker_follow(follower->tracker, record);
	return follower->records++ < MOST_RECORDS || op_fail(error, OP_ERROR_INVALID, "enough");
}

void fuzz_trace(struct op_cursor input)
{
	char *words[] = { "recording", NULL };
	g_auto(op_intake) intake = { .root = g_strdup(FUZZ_ROOT),
				     .kcore = g_strdup(FUZZ_ROOT "/workload"),
				     .decodes_traces = true };
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = NULL;
	g_autoptr(GError) error = NULL;

	fuzz_write(words[0], input);
	if (op_intake_open(&intake, words, &error))
		tracker = op_tracker_new(session, &intake.code.sources);
	if (tracker &&
	    op_intake_replay(&intake, tracker, follow, &(struct follower){ tracker, 0 }, &error))
		op_intake_print_notes(&intake, session);
	else
		g_assert_nonnull(error);
}
