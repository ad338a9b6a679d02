#include "libop/convert/tracker.h"

#include "libop/convert/jit_files.h"
#include "libop/convert/kernel_space.h"
#include "libop/session/jit_code.h"
#include "libutil/clock.h"
#include "libutil/text.h"

/* A thread runs on in the kernel for a while after its exit is reported. */
#define AFTERLIFE (200 * OP_MILLISECOND)
#define LONGEST_THREAD_NAME 15

struct departure {
	uint64_t time;
	uint32_t tid;
};

/* Stacks are mostly the same few return addresses, over and over. */
#define RECENT_SITES 8192

struct recent_site {
	uint64_t address, stamp;
	uint32_t site, is_return;
};

struct op_tracker {
	struct recent_site recent[RECENT_SITES];
	uint64_t last_stamp;
	op_session *session;
	op_codes *codes;
	GHashTable *processes, *threads; /* by id */
	struct op_thread *last_thread;
	GQueue departures;
	struct op_kernel_space kernel;
	uint64_t now;
	bool has_fleeting_code;
};

op_tracker *op_tracker_new(op_session *session, const struct op_code_sources *sources)
{
	op_tracker *tracker = g_new0(op_tracker, 1);

	tracker->session = session;
	tracker->codes = op_codes_new(session, sources);
	tracker->processes = g_hash_table_new(NULL, NULL);
	tracker->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	op_kernel_space_init(&tracker->kernel, tracker->codes, sources->local && sources->kernel);
	return tracker;
}

static void release_thread(void *tid G_GNUC_UNUSED, void *thread, void *tracker)
{
	op_tracker_release(tracker, ((struct op_thread *)thread)->process);
}

void op_tracker_free(op_tracker *tracker)
{
	g_hash_table_foreach(tracker->threads, release_thread, tracker);
	g_hash_table_unref(tracker->threads);
	g_hash_table_unref(tracker->processes);
	g_queue_clear_full(&tracker->departures, g_free);
	op_kernel_space_clear(&tracker->kernel);
	op_codes_free(tracker->codes);
	g_free(tracker);
}

op_session *op_tracker_session(const op_tracker *tracker)
{
	return tracker->session;
}

op_codes *op_tracker_codes(const op_tracker *tracker)
{
	return tracker->codes;
}

bool op_tracker_has_fleeting_code(const op_tracker *tracker)
{
	return tracker->has_fleeting_code;
}

void op_tracker_set_time(op_tracker *tracker, uint64_t now)
{
	tracker->now = now;
}

static void end_jit(void *tid G_GNUC_UNUSED, void *thread, void *data G_GNUC_UNUSED)
{
	g_clear_pointer(&((struct op_thread *)thread)->process->jit, op_jit_free);
}

void op_tracker_finish(op_tracker *tracker)
{
	g_hash_table_foreach(tracker->threads, end_jit, NULL);
}

static op_jit *jit_of(op_tracker *tracker, struct op_process *process)
{
	tracker->has_fleeting_code = true;
	if (!process->jit)
		process->jit = op_jit_new(tracker->session, op_codes_sources(tracker->codes),
					  process->pid, process->birth);
	return process->jit;
}

static void *find(GHashTable *table, uint32_t id)
{
	return g_hash_table_lookup(table, GUINT_TO_POINTER(id));
}

void op_tracker_release(op_tracker *tracker, struct op_process *process)
{
	if (--process->references)
		return;
	if (find(tracker->processes, process->pid) == process)
		g_hash_table_remove(tracker->processes, GUINT_TO_POINTER(process->pid));
	op_process_free(process);
}

/* It takes the place of any earlier process with its id. */
static struct op_process *add_process(op_tracker *tracker, uint32_t pid)
{
	struct op_process *process = op_process_new(pid);

	g_hash_table_insert(tracker->processes, GUINT_TO_POINTER(pid), process);
	return process;
}

static void remove_thread(op_tracker *tracker, uint32_t tid)
{
	struct op_thread *thread = find(tracker->threads, tid);

	if (thread)
		op_tracker_release(tracker, thread->process);
	g_hash_table_remove(tracker->threads, GUINT_TO_POINTER(tid));
	tracker->last_thread = NULL;
}

static struct op_thread *add_thread(op_tracker *tracker, struct op_process *process, uint32_t tid,
				    const char *name)
{
	struct op_thread *thread = g_new0(struct op_thread, 1);

	thread->process = op_process_hold(process);
	thread->tid = tid;
	thread->name = name;
	thread->first_seen = tracker->now;
	remove_thread(tracker, tid);
	g_hash_table_insert(tracker->threads, GUINT_TO_POINTER(tid), thread);
	return thread;
}

struct op_thread *op_tracker_thread(op_tracker *tracker, uint32_t pid, uint32_t tid)
{
	struct op_thread *thread = tracker->last_thread;

	if (!thread || thread->tid != tid)
		thread = find(tracker->threads, tid);
	if (!thread || thread->process->pid != pid) {
		struct op_process *process = find(tracker->processes, pid);

		thread = add_thread(tracker, process ? process : add_process(tracker, pid), tid,
				    op_session_intern(tracker->session, tid ? "" : "swapper"));
	}
	tracker->last_thread = thread;
	return thread;
}

GList *op_tracker_threads(const op_tracker *tracker)
{
	return g_hash_table_get_values(tracker->threads);
}

static void forget_programs(op_tracker *tracker)
{
	g_autoptr(GList) processes = g_hash_table_get_values(tracker->processes);

	for (const GList *each = processes; each; each = each->next)
		op_process_forget_program(each->data);
}

/* The parent may be described as a later program, so the child's own description must stand. */
static bool is_described(const struct op_thread *child, const struct op_record *fork)
{
	return child && child->first_seen > fork->time && child->process->pid == fork->pid &&
	       child->process->app;
}

/* @lender has made @mapping, or without one called exec.  What was there before is not known. */
static void take_back(op_tracker *tracker, const struct op_process *lender,
		      const struct op_mapping *mapping, uint64_t time)
{
	GHashTableIter each;
	void *value;

	if (!lender->has_lent || time >= lender->mapped)
		return;
	g_hash_table_iter_init(&each, tracker->processes);
	while (g_hash_table_iter_next(&each, NULL, &value)) {
		struct op_process *heir = value;

		if (heir->lender == lender->pid && mapping)
			op_address_space_unmap(&heir->space, mapping->start, mapping->end);
		else if (heir->lender == lender->pid)
			op_process_start_afresh(heir);
	}
}

static void follow_fork(op_tracker *tracker, const struct op_record *record)
{
	const struct op_thread *parent =
		op_tracker_thread(tracker, record->parent.pid, record->parent.tid);
	struct op_process *process = parent->process;
	struct op_thread *child = find(tracker->threads, record->tid);

	if (is_described(child, record)) {
		if (!*child->name)
			child->name = parent->name;
		if (child->process != process && child->process->app == process->app)
			op_process_inherit_jit(child->process, process, record->time);
		return;
	}
	if (record->pid != record->parent.pid) {
		process = add_process(tracker, record->pid);
		process->ancestors = op_process_ancestors_of_child(parent->process);
		/* With this flag, a recorder describes a process that it found running. */
		if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC))
			op_process_inherit(process, parent->process, record->time);
	}
	add_thread(tracker, process, record->tid, parent->name);
}

static void follow_comm(op_tracker *tracker, const struct op_record *record)
{
	struct op_thread *thread = op_tracker_thread(tracker, record->pid, record->tid);

	thread->name = op_session_intern(tracker->session, record->comm);
	if (!op_record_is_exec(record))
		return;
	thread->exit_time = 0; /* whichever thread calls exec takes over the first one's id */
	thread->process->may_be_in_exec = true;
	thread->process->birth = record->time;
	take_back(tracker, thread->process, NULL, record->time);
	op_process_start_afresh(thread->process);
}

/*
 * exec maps the program before its interpreter.  But old kernels do not mark an exec, and /proc
 * lists mappings by address; there, it is the file that the process is named after.
 */
static bool is_program(const struct op_thread *thread, const char *path)
{
	const char *app = thread->process->app;

	return !app || (thread->tid == thread->process->pid &&
			!strncmp(op_base_name(path), thread->name, LONGEST_THREAD_NAME) &&
			strncmp(op_base_name(app), thread->name, LONGEST_THREAD_NAME) != 0);
}

/* A package manager puts a new file in the place of the old, which we still hold. */
static bool is_system_library(const char *path)
{
	return g_str_has_prefix(path, "/usr/lib") || g_str_has_prefix(path, "/lib/") ||
	       g_str_has_prefix(path, "/lib64/");
}

static void follow_mmap(op_tracker *tracker, const struct op_record *record)
{
	const struct op_mmap *map = &record->mmap;
	struct op_mapping mapping = { .start = map->start };
	struct op_thread *thread;
	struct op_process *process;

	if (!map->executable)
		return;
	mapping.region_end = mapping.end = map->start + MIN(map->length, UINT64_MAX - map->start);
	if (op_record_in_kernel(record)) {
		mapping.code = op_codes_kernel(tracker->codes, map);
		op_address_space_map(&tracker->kernel.space, &mapping);
		return;
	}
	thread = op_tracker_thread(tracker, record->pid, record->tid);
	thread->exit_time = 0; /* the exec of a set-ID program is reported as an exit too */
	process = thread->process;
	if (op_is_jitdump_path(map->path))
		op_jit_add_jitdump(jit_of(tracker, process), map->path);
	mapping.label = op_codes_label(tracker->codes, record);
	if (mapping.label) {
		op_codes_notice_vdso(tracker->codes, record);
		/* Its children may run that code even if it never does. */
		if (op_label_allows_jit(mapping.label))
			jit_of(tracker, process);
	} else {
		mapping.code = op_codes_file(tracker->codes, record, process->ancestors);
		mapping.offset = map->offset;
		if (is_program(thread, op_code_path(mapping.code))) {
			process->app = op_code_path(mapping.code);
			process->program = mapping.code;
		}
		/* The kernel lets nobody write to a program while it runs. */
		if (mapping.code != process->program && !is_system_library(map->path))
			tracker->has_fleeting_code = true;
	}
	take_back(tracker, process, &mapping, record->time);
	process->mapped = MAX(process->mapped, record->time);
	op_address_space_map(&process->space, &mapping);
}

static void follow_exit(op_tracker *tracker, const struct op_record *record)
{
	struct op_thread *thread = find(tracker->threads, record->tid);
	struct departure departure = { record->time, record->tid }, *oldest;

	if (!thread || !record->time)
		return;
	if (thread->process->jit)
		op_jit_advance(thread->process->jit, record->time);
	thread->exit_time = record->time;
	g_queue_push_tail(&tracker->departures, g_memdup2(&departure, sizeof(departure)));
	while ((oldest = g_queue_peek_head(&tracker->departures)) &&
	       oldest->time + AFTERLIFE < record->time) {
		thread = find(tracker->threads, oldest->tid);
		if (thread && thread->exit_time == oldest->time)
			remove_thread(tracker, oldest->tid);
		g_free(g_queue_pop_head(&tracker->departures));
	}
}

void op_tracker_follow(op_tracker *tracker, const struct op_record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		follow_mmap(tracker, record);
		break;
	case PERF_RECORD_KSYMBOL:
		op_kernel_space_follow(&tracker->kernel, record);
		break;
	case PERF_RECORD_COMM:
		follow_comm(tracker, record);
		break;
	case PERF_RECORD_FORK:
		follow_fork(tracker, record);
		break;
	case PERF_RECORD_EXIT:
		follow_exit(tracker, record);
		break;
	default:
		if (op_record_loses_tasks(record))
			forget_programs(tracker);
		break;
	}
}

const struct op_mapping *op_tracker_mapping(op_tracker *tracker, struct op_process *process,
					    uint64_t address)
{
	struct op_mapping *mapping;

	if (!process)
		return op_kernel_space_find(&tracker->kernel, address, tracker->now);
	mapping = op_address_space_find(&process->space, address);
	if (mapping && !mapping->code)
		mapping->code = op_codes_anonymous(tracker->codes, mapping->label, process->pid,
						   mapping->start - mapping->offset,
						   mapping->region_end, process->program);
	return mapping;
}

uint32_t op_tracker_site(op_tracker *tracker, struct op_process *process, uint64_t address,
			 bool is_return)
{
	struct recent_site *recent = &tracker->recent[(address ^ address >> 11) % RECENT_SITES];
	struct op_address_space *space = process ? &process->space : &tracker->kernel.space;
	const struct op_mapping *mapping;
	uint32_t site;

	if (!space->stamp)
		space->stamp = ++tracker->last_stamp;
	if (recent->address == address && recent->stamp == space->stamp &&
	    recent->is_return == is_return)
		return recent->site;
	mapping = op_tracker_mapping(tracker, process, address - is_return);
	/* In the kernel all get one key, because the address itself would give away its layout. */
	if (!mapping && !process)
		return op_code_site(tracker->codes, tracker->kernel.hidden, 0, false);
	if (process && mapping && mapping->label && op_label_allows_jit(mapping->label))
		return op_jit_site(jit_of(tracker, process), mapping, address, is_return,
				   tracker->now);
	site = mapping ? op_code_site(tracker->codes, mapping->code,
				      op_mapping_key(mapping, address), is_return) :
			 OP_NONE;
	/* A running kernel is surveyed again for as long as code without names is looked up. */
	if (process || !tracker->kernel.is_running || op_code_image(tracker->codes, mapping->code))
		*recent = (struct recent_site){ address, space->stamp, site, is_return };
	return site;
}
