#include "pe_profiling/ocount/counters.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"
#include "pe_profiling/live/perf_event.h"
#include "pe_profiling/live/refusal.h"
#include "pe_profiling/live/tasks.h"

#define MOST_ATTEMPTS 8
/* The event of a counter that only serves others. */
#define NO_EVENT (-1)

/* As the kernel writes it. */
struct totals {
	uint64_t count, enabled, running;
};

struct counter {
	int id, event;
	int fd;
	/*
	 * A task's counter on one CPU is enabled wherever the task runs, so its own times would
	 * pass for multiplexing.  This one runs just while the task is on that CPU.  Else -1.
	 */
	int stay;
	bool waits_for_exec;
	struct totals last;
};

struct op_counters {
	const struct op_counting *counting;
	GArray *online;
	GArray *all;	      /* of struct counter */
	GHashTable *packages; /* in which each per-package encoding is open */
};

/* A task, a CPU or both, and the counters that those opened there share. */
struct place {
	int tid, cpu;
	int stay;
	int leaders[2][2]; /* by modes */
};

static void close_counter(void *data)
{
	op_close(&((struct counter *)data)->fd);
}

static struct counter *counter_at(const op_counters *counters, unsigned index)
{
	return &g_array_index(counters->all, struct counter, index);
}

static const struct op_event *event_at(const op_counters *counters, int index)
{
	return counters->counting->events->pdata[index];
}

/* One counter can follow a task everywhere, unless the encoding is for only some of the CPUs. */
static void forget_whole_cpu_lists(const struct op_event *event, const GArray *online)
{
	for (unsigned i = 0; i < event->encodings->len; i++) {
		struct op_encoding *encoding = op_event_encoding(event, i);
		unsigned cpu = 0;

		while (cpu < online->len &&
		       op_encoding_is_on_cpu(encoding, g_array_index(online, int, cpu)))
			cpu++;
		if (cpu == online->len)
			g_clear_pointer(&encoding->cpus, g_array_unref);
	}
}

static bool belongs(const op_counters *counters, const struct op_encoding *encoding,
		    const struct place *place)
{
	bool shared = encoding->kind == OP_PMU_SHARED;

	if (place->tid < 0)
		return (shared || counters->counting->scope == OP_COUNT_CPUS) &&
		       op_encoding_is_on_cpu(encoding, place->cpu);
	if (place->cpu < 0)
		return !shared && !encoding->cpus;
	return !shared && encoding->cpus && op_encoding_is_on_cpu(encoding, place->cpu);
}

static int64_t topology(int cpu, const char *name)
{
	g_autofree char *path =
		g_strdup_printf("/sys/devices/system/cpu/cpu%d/topology/%s", cpu, name);

	return op_read_number(AT_FDCWD, path, 0);
}

static bool is_new_package(op_counters *counters, const struct op_encoding *encoding, int cpu)
{
	return g_hash_table_add(counters->packages,
				g_strdup_printf("%p %d %d", (const void *)encoding,
						(int)topology(cpu, "physical_package_id"),
						(int)topology(cpu, "die_id")));
}

/* Returns the descriptor, or -1 with errno. */
static int add_counter(op_counters *counters, const struct place *place, int event,
		       struct perf_event_attr attr, const struct op_encoding *encoding, int leader)
{
	const struct op_counting *counting = counters->counting;
	int id = counting->scope == OP_COUNT_CPUS ? place->cpu : place->tid;
	struct counter counter = { .id = counting->separate ? id : OP_ANYWHERE,
				   .event = event,
				   .stay = place->stay };

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.disabled = 1;
	attr.inherit = place->tid >= 0 && counting->scope != OP_COUNT_THREADS;
	attr.enable_on_exec = place->tid >= 0 && counting->scope == OP_COUNT_COMMAND;
	counter.waits_for_exec = attr.enable_on_exec;
	counter.fd = op_perf_open_in_group(&attr, encoding, place->tid, place->cpu, leader);
	if (counter.fd >= 0)
		g_array_append_val(counters->all, counter);
	return counter.fd;
}

static bool open_encoding(op_counters *counters, struct place *place, int index,
			  const struct op_encoding *encoding)
{
	const struct op_event *event = event_at(counters, index);
	struct perf_event_attr attr = op_event_attr(event, encoding), leading = attr;
	int *leader = &place->leaders[event->kernel][event->user];

	if (place->tid >= 0 && place->cpu >= 0 && place->stay < 0) {
		place->stay = add_counter(counters, place, NO_EVENT, op_perf_dummy(attr), NULL, -1);
		if (place->stay < 0)
			return false;
	}
	if (encoding->leader && *leader < 0) {
		leading.config = encoding->leader;
		*leader = add_counter(counters, place, NO_EVENT, leading, NULL, -1);
		if (*leader < 0)
			return false;
	}
	return add_counter(counters, place, index, attr, encoding,
			   encoding->leader ? *leader : -1) >= 0;
}

/* A thread that has just ended is no error. */
static bool open_place(op_counters *counters, int tid, int cpu, GError **error)
{
	struct place place = { tid, cpu, -1, { { -1, -1 }, { -1, -1 } } };

	for (int index = 0; index < (int)counters->counting->events->len; index++) {
		const struct op_event *event = event_at(counters, index);

		for (unsigned i = 0; i < event->encodings->len; i++) {
			const struct op_encoding *encoding = op_event_encoding(event, i);

			if (!belongs(counters, encoding, &place) ||
			    (event->per_package && tid < 0 &&
			     !is_new_package(counters, encoding, cpu)))
				continue;
			if (!open_encoding(counters, &place, index, encoding))
				return errno == ESRCH || op_perf_explain(event, errno, error);
		}
	}
	return true;
}

static bool open_on_cpus(op_counters *counters, int tid, const GArray *cpus, GError **error)
{
	for (unsigned i = 0; i < cpus->len; i++)
		if (!open_place(counters, tid, g_array_index(cpus, int, i), error))
			return false;
	return true;
}

static GArray *list_tasks(const struct op_counting *counting)
{
	GArray *tids;

	if (counting->scope != OP_COUNT_PROCESSES)
		return g_array_ref(counting->ids);
	tids = g_array_new(false, false, sizeof(int));
	for (unsigned i = 0; i < counting->ids->len; i++) {
		g_autoptr(GArray) threads = op_list_threads(g_array_index(counting->ids, int, i));

		g_array_append_vals(tids, threads->data, threads->len);
	}
	return tids;
}

static bool has_new_task(const struct op_counting *counting, const GArray *known)
{
	g_autoptr(GArray) now = list_tasks(counting);
	g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);

	for (unsigned i = 0; i < known->len; i++)
		g_hash_table_add(set, GINT_TO_POINTER(g_array_index(known, int, i)));
	for (unsigned i = 0; i < now->len; i++)
		if (!g_hash_table_contains(set, GINT_TO_POINTER(g_array_index(now, int, i))))
			return true;
	return false;
}

/*
 * A thread that starts while we attach may or may not inherit counters, so it would be either
 * missed or counted twice.  Then start again.
 */
static bool open_tasks(op_counters *counters, GError **error)
{
	for (unsigned attempt = 1;; attempt++) {
		g_autoptr(GArray) tids = list_tasks(counters->counting);

		g_array_set_size(counters->all, 0);
		for (unsigned i = 0; i < tids->len; i++) {
			int tid = g_array_index(tids, int, i);

			if (!open_place(counters, tid, -1, error) ||
			    !open_on_cpus(counters, tid, counters->online, error))
				return false;
		}
		if (attempt == MOST_ATTEMPTS || !has_new_task(counters->counting, tids))
			return true;
	}
}

/* Gives each event without encodings a counter that reads as nothing. */
static bool check_events(op_counters *counters, GError **error)
{
	unsigned count = counters->counting->events->len;
	g_autofree bool *is_open = g_new0(bool, count);

	for (unsigned i = 0; i < counters->all->len; i++)
		if (counter_at(counters, i)->event != NO_EVENT)
			is_open[counter_at(counters, i)->event] = true;
	for (int index = 0; index < (int)count; index++) {
		const struct op_event *event = event_at(counters, index);
		struct counter absent = { .id = OP_ANYWHERE, .event = index, .fd = -1, .stay = -1 };

		if (!event->encodings->len)
			g_array_append_val(counters->all, absent);
		else if (!is_open[index] && counters->counting->scope != OP_COUNT_CPUS)
			return op_fail(error, OP_ERROR_NOT_FOUND, OP_NO_TASKS);
		else if (!is_open[index])
			return op_fail(error, OP_ERROR_INVALID,
				       "%s is not counted on any of these CPUs. Use --system-wide.",
				       event->name);
	}
	return true;
}

static int by_row(const void *a, const void *b)
{
	const struct counter *first = a, *second = b;

	return first->id != second->id ? first->id - second->id : first->event - second->event;
}

op_counters *op_counters_open(const struct op_counting *counting, GError **error)
{
	GArray *online = op_online_cpus(error);
	g_autoptr(op_counters) counters = NULL;
	bool by_cpu = counting->scope == OP_COUNT_CPUS;

	if (!online)
		return NULL;
	counters = g_new0(op_counters, 1);
	counters->counting = counting;
	counters->online = online;
	counters->all = g_array_new(false, false, sizeof(struct counter));
	g_array_set_clear_func(counters->all, close_counter);
	counters->packages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (unsigned i = 0; i < counting->events->len; i++)
		forget_whole_cpu_lists(counting->events->pdata[i], online);
	op_raise_limits();
	if ((!by_cpu && !open_tasks(counters, error)) ||
	    !open_on_cpus(counters, -1, by_cpu ? counting->ids : online, error) ||
	    !check_events(counters, error))
		return NULL;
	g_array_sort(counters->all, by_row);
	return g_steal_pointer(&counters);
}

void op_counters_free(op_counters *counters)
{
	g_array_unref(counters->all);
	g_array_unref(counters->online);
	g_hash_table_unref(counters->packages);
	g_free(counters);
}

op_cpu_watch *op_counters_watch_cpus(const op_counters *counters, const GArray *wanted)
{
	if (counters->counting->scope == OP_COUNT_CPUS)
		return op_cpu_watch_new(counters->counting->ids, true, wanted);
	for (unsigned i = 0; i < counters->all->len; i++)
		if (counter_at(counters, i)->stay >= 0)
			return op_cpu_watch_new(counters->online, false, wanted);
	return NULL;
}

void op_counters_start(const op_counters *counters)
{
	/* Backwards, so that a leader finds its members ready and a stay holds no idle counter. */
	for (unsigned i = counters->all->len; i-- > 0;)
		if (counter_at(counters, i)->fd >= 0 && !counter_at(counters, i)->waits_for_exec)
			ioctl(counter_at(counters, i)->fd, PERF_EVENT_IOC_ENABLE, 0);
}

static bool read_totals(int fd, struct totals *totals)
{
	return fd < 0 || read(fd, totals, sizeof(*totals)) >= 0;
}

static bool add_increase(struct counter *counter, struct op_reading *reading, GError **error)
{
	struct totals now = counter->last, stay = { 0 };

	if (!read_totals(counter->stay, &stay) || !read_totals(counter->fd, &now))
		return op_fail_errno(error, "cannot read the counter of %s", reading->event->name);
	if (counter->stay >= 0)
		now.enabled = stay.running;
	reading->count += now.count - (reading->event->is_snapshot ? 0 : counter->last.count);
	reading->enabled += now.enabled - counter->last.enabled;
	reading->running += now.running - counter->last.running;
	reading->ran_earlier |= counter->last.running > 0;
	counter->last = now;
	return true;
}

GArray *op_counters_read(op_counters *counters, GError **error)
{
	g_autoptr(GArray) readings = g_array_new(false, false, sizeof(struct op_reading));

	for (unsigned i = 0; i < counters->all->len; i++) {
		struct counter *counter = counter_at(counters, i);

		if (counter->event == NO_EVENT)
			continue;
		if (!i || by_row(counter - 1, counter)) {
			struct op_reading row = { .id = counter->id,
						  .event = event_at(counters, counter->event) };

			g_array_append_val(readings, row);
		}
		if (!add_increase(counter,
				  &g_array_index(readings, struct op_reading, readings->len - 1),
				  error))
			return NULL;
	}
	return g_steal_pointer(&readings);
}
