/*
 * The text of a perf map, a byte that picks a format, then a jitdump or an agent's dump.  They name
 * the samples of a process and of its child, which come just before and after each thing they tell.
 */
#include <fcntl.h>

#include "libop/convert/tracker.h"
#include "libop/image/agent_dump.h"
#include "libop/image/jit_log.h"
#include "libop/session/jit_code.h"
#include "libutil/file.h"
#include "testsuite/fuzz/fuzz.h"

#define PARENT 1
#define CHILD 2
#define EVENTS_BEFORE_FORK 3

static const char *const paths[OP_JIT_FORMATS] = {
	[OP_JIT_JITDUMP] = "jit-1.dump",
	[OP_JIT_AGENT_DUMP] = "tmp/" OP_DUMP_DIRECTORY "/1.dump",
	[OP_JIT_PERF_MAP] = "tmp/perf-1.map",
};

static void map(op_tracker *tracker, uint64_t start, uint64_t length, const char *path)
{
	struct op_record record = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, .pid = PARENT,
				    .tid = PARENT,
				    .mmap = { start, length, .path = path, .executable = true } };

	op_tracker_follow(tracker, &record);
}

static void hit(op_tracker *tracker, uint64_t address, uint64_t time)
{
	op_tracker_set_time(tracker, time);
	for (uint32_t pid = PARENT; pid <= CHILD; pid++)
		op_tracker_site(tracker, op_tracker_thread(tracker, pid, pid)->process, address,
				address % 2);
}

static void sample(op_tracker *tracker, enum op_jit_format format, int64_t clock_origin)
{
	g_autoptr(op_jit_log) log = op_jit_log_new(op_open_regular(AT_FDCWD, paths[format], NULL),
						   format, clock_origin);
	struct op_record fork = { PERF_RECORD_FORK, .pid = CHILD, .tid = CHILD,
				  .parent = { PARENT, PARENT } };
	const struct op_jit_event *event;

	for (unsigned count = 0; (event = op_jit_log_next(log, UINT64_MAX)); count++) {
		fork.time = event->time;
		if (count == EVENTS_BEFORE_FORK)
			op_tracker_follow(tracker, &fork);
		hit(tracker, event->address, event->time - !!event->time);
		hit(tracker, event->address + event->size / 2, event->time);
	}
}

static void check_names(const op_session *session)
{
	for (uint32_t i = 0; i < session->sites.len; i++) {
		const struct op_site *site = &session->sites.rows[i];

		if (site->symbol != OP_NONE) {
			const struct op_session_symbol *symbol =
				&session->symbols.rows[site->symbol];

			g_assert_cmpuint(site->address - site->is_return - symbol->address, <,
					 symbol->size);
		}
	}
}

void fuzz_generated(struct op_cursor input)
{
	const struct op_code_sources sources = { .root = ".", .clock_origin = 1 };
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &sources);
	enum op_jit_format format;

	fuzz_write_text(paths[OP_JIT_PERF_MAP], &input);
	format = op_cursor_u8(&input) % OP_JIT_PERF_MAP;
	fuzz_write(paths[!format], op_cursor_over("", 0, false));
	fuzz_write(paths[format], input);
	map(tracker, 1, INT64_MAX, "//anon");
	map(tracker, 0, 1, "/jit-1.dump");
	sample(tracker, format, sources.clock_origin);
	sample(tracker, OP_JIT_PERF_MAP, sources.clock_origin);
	op_tracker_finish(tracker);
	check_names(session);
}
