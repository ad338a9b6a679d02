/* Describing processes that change while they are read. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libop/convert/tracker.h"
#include "pe_profiling/live/procfs.h"
#include "testsuite/unit/unit.h"

enum {
	PARENT = 10,
	CHILD
};

static void follow(op_tracker *tracker, struct op_record record)
{
	op_tracker_set_time(tracker, record.time);
	op_tracker_follow(tracker, &record);
}

static void describe(op_tracker *tracker, uint32_t pid, const char *path, uint64_t time)
{
	follow(tracker,
	       (struct op_record){ PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, .pid = pid, .tid = pid,
				   .time = time,
				   .mmap = { 0x1000, 0x1000, .path = path, .executable = true } });
}

static struct op_thread *start_child(op_tracker *tracker, uint32_t pid, uint64_t time)
{
	follow(tracker,
	       (struct op_record){ PERF_RECORD_FORK, .pid = pid, .tid = CHILD, .time = time,
				   .parent = { .pid = PARENT, .tid = PARENT } });
	return op_tracker_thread(tracker, pid, CHILD);
}

UNIT_TEST(attaching, an_older_fork_leaves_a_child_its_program)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &(struct op_code_sources){ 0 });

	describe(tracker, PARENT, "/later", 200);
	describe(tracker, CHILD, "/earlier", 201);
	g_assert_cmpstr(start_child(tracker, CHILD, 100)->process->app, ==, "/earlier");
	/* A newer one is of another process with that id. */
	g_assert_cmpstr(start_child(tracker, CHILD, 300)->process->app, ==, "/later");
}

UNIT_TEST(attaching, an_older_fork_leaves_a_thread_blocked)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &(struct op_code_sources){ 0 });
	struct op_thread *thread;

	describe(tracker, PARENT, "/program", 200);
	op_tracker_thread(tracker, PARENT, PARENT)->name = "parent";
	op_tracker_thread(tracker, PARENT, CHILD)->blocking.since = 200;
	thread = start_child(tracker, PARENT, 100);
	g_assert_cmpuint(thread->blocking.since, ==, 200);
	g_assert_cmpstr(thread->name, ==, "parent");
}

struct scene {
	GAsyncQueue *gate;
	GThread *thread;
	int tid, child;
	bool found;
};

static bool maps_this_program(const struct op_record *record, int pid)
{
	return op_record_is_mmap(record) && (int)record->pid == pid &&
	       g_str_has_suffix(record->mmap.path, "unit-tests");
}

static void *wait_at_gate(void *gate)
{
	g_async_queue_pop(gate);
	return GINT_TO_POINTER(gettid());
}

static bool end_thread(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct scene *scene = data;

	if (record->type == PERF_RECORD_COMM && !strcmp(record->comm, "short-lived")) {
		g_async_queue_push(scene->gate, scene);
		scene->tid = GPOINTER_TO_INT(g_thread_join(scene->thread));
		while (op_is_running(scene->tid, false))
			g_usleep(100);
	}
	scene->found |= maps_this_program(record, getpid());
	return true;
}

UNIT_TEST(attaching, mappings_are_found_though_a_thread_ends)
{
	g_autoptr(GAsyncQueue) gate = g_async_queue_new();
	struct scene scene = { gate, .thread = g_thread_new("short-lived", wait_at_gate, gate) };

	/* The thread has its name only once it runs. */
	while (!scene.tid) {
		scene.found = false;
		g_assert_true(op_describe_process(getpid(), end_thread, &scene, NULL));
	}
	g_assert_true(scene.found);
}

static bool fork_once(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct scene *scene = data;

	if (!scene->child && !(scene->child = fork())) {
		sleep(60);
		_exit(0);
	}
	scene->found |= maps_this_program(record, scene->child);
	return true;
}

UNIT_TEST(attaching, a_child_that_is_forked_meanwhile_is_described)
{
	for (int everything = 0; everything < 2; everything++) {
		struct scene scene = { 0 };

		g_assert_true(
			op_describe_family(everything ? 0 : getpid(), fork_once, &scene, NULL));
		g_assert_cmpint(scene.child, >, 0);
		kill(scene.child, SIGKILL);
		waitpid(scene.child, NULL, 0);
		g_assert_true(scene.found);
	}
}
