/* Describing processes that change while they are read. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libop/convert/tracker.h"
#include "pe_profiling/live/procfs.h"
#include "testsuite/unit/unit.h"

enum {
	PARENT = 10,
	CHILD,
	GRANDCHILD
};

enum {
	PROGRAM = 0x1000,
	LIBRARY = 0x2000,
	GENERATED = 0x3000
};

static void follow(op_tracker *tracker, struct op_record record)
{
	op_tracker_set_time(tracker, record.time);
	op_tracker_follow(tracker, &record);
}

static void map(op_tracker *tracker, uint32_t pid, uint64_t start, const char *path, uint64_t time)
{
	follow(tracker,
	       (struct op_record){ PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, .pid = pid, .tid = pid,
				   .time = time,
				   .mmap = { start, 0x1000, .path = path, .executable = true } });
}

static void describe(op_tracker *tracker, uint32_t pid, const char *path, uint64_t time)
{
	map(tracker, pid, PROGRAM, path, time);
}

static void become(op_tracker *tracker, uint32_t pid, const char *path, uint64_t time)
{
	follow(tracker,
	       (struct op_record){ PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, .pid = pid,
				   .tid = pid, .time = time, .comm = path + 1 });
	map(tracker, pid, PROGRAM, path, time + 1);
}

static void start_grandchild(op_tracker *tracker, uint64_t time)
{
	follow(tracker, (struct op_record){ PERF_RECORD_FORK, .pid = GRANDCHILD, .tid = GRANDCHILD,
					    .time = time, .parent = { CHILD, CHILD } });
}

static const char *file_at(op_tracker *tracker, uint32_t pid, uint64_t address)
{
	const struct op_mapping *mapping =
		op_tracker_mapping(tracker, op_tracker_thread(tracker, pid, pid)->process, address);

	return mapping ? op_code_path(mapping->code) : NULL;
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

UNIT_TEST(attaching, orphans_keep_the_program_of_a_parent_that_stayed_as_it_was)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &(struct op_code_sources){ 0 });

	describe(tracker, PARENT, "/program", 200);
	start_child(tracker, CHILD, 100);
	start_grandchild(tracker, 110);
	become(tracker, CHILD, "/other", 120);
	become(tracker, PARENT, "/later", 300);
	g_assert_cmpstr(file_at(tracker, GRANDCHILD, PROGRAM), ==, "/program");
}

UNIT_TEST(attaching, orphans_do_not_get_the_later_program_of_their_parent)
{
	for (int child_moves_on = 0; child_moves_on < 2; child_moves_on++) {
		g_autoptr(op_session) session = op_session_new();
		g_autoptr(op_tracker) tracker =
			op_tracker_new(session, &(struct op_code_sources){ 0 });

		describe(tracker, PARENT, "/later", 200);
		start_child(tracker, CHILD, 100);
		start_grandchild(tracker, 110);
		if (child_moves_on)
			become(tracker, CHILD, "/other", 120);
		become(tracker, PARENT, "/later", 130);
		g_assert_cmpstr(file_at(tracker, PARENT, PROGRAM), ==, "/later");
		g_assert_cmpstr(file_at(tracker, CHILD, PROGRAM), ==,
				child_moves_on ? "/other" : NULL);
		g_assert_null(file_at(tracker, GRANDCHILD, PROGRAM));
		g_assert_null(op_tracker_thread(tracker, GRANDCHILD, GRANDCHILD)->process->app);
	}
}

UNIT_TEST(attaching, an_orphan_keeps_a_program_that_records_told_of)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &(struct op_code_sources){ 0 });

	describe(tracker, PARENT, "/later", 200);
	become(tracker, PARENT, "/earlier", 90);
	start_child(tracker, CHILD, 100);
	become(tracker, PARENT, "/later", 130);
	g_assert_cmpstr(file_at(tracker, CHILD, PROGRAM), ==, "/earlier");
}

UNIT_TEST(attaching, an_orphan_does_not_get_a_later_library_of_its_parent)
{
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &(struct op_code_sources){ 0 });

	describe(tracker, PARENT, "/program", 200);
	map(tracker, PARENT, LIBRARY, "/later.so", 200);
	start_child(tracker, CHILD, 100);
	map(tracker, PARENT, LIBRARY, "/later.so", 130);
	g_assert_cmpstr(file_at(tracker, PARENT, LIBRARY), ==, "/later.so");
	g_assert_null(file_at(tracker, CHILD, LIBRARY));
	g_assert_cmpstr(file_at(tracker, CHILD, PROGRAM), ==, "/program");
}

/* The name that a described child has for code in the perf map of its parent. */
static char *inherited_name(const char *program_of_parent)
{
	struct op_code_sources sources = { .root = unit_directory() };
	g_autoptr(op_session) session = op_session_new();
	g_autoptr(op_tracker) tracker = op_tracker_new(session, &sources);
	uint32_t site, symbol;

	unit_write(sources.root, "tmp/perf-10.map", "3000 10 generated\n", -1);
	describe(tracker, PARENT, program_of_parent, 200);
	map(tracker, PARENT, GENERATED, "", 200);
	describe(tracker, CHILD, "/runtime", 201);
	map(tracker, CHILD, GENERATED, "", 201);
	site = op_tracker_site(tracker, start_child(tracker, CHILD, 100)->process, GENERATED,
			       false);
	op_tracker_finish(tracker);
	symbol = session->sites.rows[site].symbol;
	return symbol == OP_NONE ? NULL : g_strdup(session->symbols.rows[symbol].name);
}

UNIT_TEST(attaching, a_described_child_inherits_the_names_of_generated_code)
{
	g_autofree char *name = inherited_name("/runtime");

	g_assert_cmpstr(name, ==, "generated");
	g_assert_null(inherited_name("/later"));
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
