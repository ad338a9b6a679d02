#include "pe_profiling/live/parents.h"

#include <unistd.h>

#include "libutil/file.h"
#include "pe_profiling/live/perf_event.h"

#define CHILDREN_TO_OUTLIVE 8

struct thread {
	uint32_t parent; /* the thread that started it, which its exit record does not tell */
	uint32_t outlived;
	int idle_event;
};

struct op_parents {
	const struct op_event *event;
	GHashTable *threads; /* by id */
};

static void free_thread(void *thread)
{
	op_close(&((struct thread *)thread)->idle_event);
	g_free(thread);
}

op_parents *op_parents_new(const struct op_event *event)
{
	op_parents parents = { event, g_hash_table_new_full(NULL, NULL, NULL, free_thread) };

	return g_memdup2(&parents, sizeof(parents));
}

void op_parents_free(op_parents *parents)
{
	g_hash_table_unref(parents->threads);
	g_free(parents);
}

static struct thread *find(const op_parents *parents, uint32_t tid)
{
	return g_hash_table_lookup(parents->threads, GUINT_TO_POINTER(tid));
}

static void add(op_parents *parents, uint32_t tid, uint32_t parent)
{
	struct thread thread = { parent, .idle_event = -1 };

	g_hash_table_insert(parents->threads, GUINT_TO_POINTER(tid),
			    g_memdup2(&thread, sizeof(thread)));
}

/* Before Linux 6.2, hardware and software events are exchanged apart, so a dummy would not do. */
static int open_idle_event(const struct op_event *like, uint32_t tid)
{
	const struct op_encoding *encoding = op_event_encoding(like, 0);
	struct perf_event_attr attr = op_event_attr(like, encoding);
	int fd;

	attr.disabled = 1;
	fd = op_perf_open(&attr, encoding, (int)tid, -1);
	/* Binaries need descriptors more: without one, there are no names or stacks. */
	if (fd >= sysconf(_SC_OPEN_MAX) / 2)
		op_close(&fd);
	return fd;
}

static void follow_exit(op_parents *parents, uint32_t tid)
{
	const struct thread *child = find(parents, tid);
	struct thread *parent = child && child->parent ? find(parents, child->parent) : NULL;

	if (parent && ++parent->outlived == CHILDREN_TO_OUTLIVE)
		parent->idle_event = open_idle_event(parents->event, child->parent);
	g_hash_table_remove(parents->threads, GUINT_TO_POINTER(tid));
}

void op_parents_follow(op_parents *parents, const struct op_record *record)
{
	if (record->type == PERF_RECORD_FORK) {
		if (!find(parents, record->parent.tid))
			add(parents, record->parent.tid, 0);
		add(parents, record->tid, record->parent.tid);
	} else if (record->type == PERF_RECORD_EXIT) {
		follow_exit(parents, record->tid);
	} else if (op_record_loses_tasks(record)) {
		g_hash_table_remove_all(parents->threads);
	}
}
