#include "pe_profiling/live/sampler.h"

#include <errno.h>
#include <sys/ioctl.h>

#include "libop/convert/off_cpu.h"
#include "libutil/clock.h"
#include "libutil/error.h"
#include "pe_profiling/live/buffers.h"
#include "pe_profiling/live/overlap.h"
#include "pe_profiling/live/parents.h"
#include "pe_profiling/live/perf_event.h"
#include "pe_profiling/live/procfs.h"
#include "pe_profiling/live/refusal.h"
#include "pe_profiling/live/resync.h"

#define MOST_THREAD_SCANS 4

struct op_sampler {
	op_layout *layout;
	GPtrArray *events;	/* borrowed; the last is @tasks */
	struct op_event *tasks; /* it only tells of tasks and mappings */
	GArray *cpus;		/* those that were online at the start come first */
	bool system_wide;
	op_buffers *buffers;
	struct op_resync resync;
	uint64_t lost;	     /* as LOST records have told */
	op_overlap *overlap; /* NULL unless threads started while we attached */
	op_parents *parents; /* NULL if events are not inherited */
};

/* Each encoding is an event of the stream.  They share a name, so reports add them up. */
static void add_event(op_sampler *sampler, const struct op_event *event,
		      const struct op_encoding *encoding, const struct op_sampling *sampling)
{
	struct op_stream_event row = {
		.attr = op_event_attr(event, encoding),
		.name = event->name,
		.description = event->description,
		.mask_description = event->mask_description,
		.unit_mask = event->unit_mask,
		.cpu_type = event->cpu_type,
		.code = event->code,
		.format = event->format,
	};
	struct perf_event_attr *attr = &row.attr;

	attr->sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
			     PERF_SAMPLE_CPU;
	attr->read_format = PERF_FORMAT_LOST;
	attr->sample_id_all = attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
	attr->inherit = sampling->target != OP_TARGET_SYSTEM;
	attr->enable_on_exec = sampling->target == OP_TARGET_COMMAND;
	op_ask_for_stacks(attr, sampling->unwinding);
	attr->context_switch = !strcmp(event->name, OP_OFF_CPU_NAME);
	/* Tasks are followed from the opening on: a child that is forked can miss an enabling. */
	if (event == sampler->tasks)
		attr->disabled = sampling->target == OP_TARGET_COMMAND;
	else
		attr->disabled = sampling->target != OP_TARGET_PROCESS || !attr->context_switch;
	if (event->format && sampling->with_fields)
		attr->sample_type |= PERF_SAMPLE_RAW;
	/* Some tracepoints count a quantity.  Without this, each unit of it would be a sample. */
	if (event->format && event->period == 1)
		attr->sample_type |= PERF_SAMPLE_PERIOD;
	if (event == sampler->tasks)
		attr->mmap = attr->mmap2 = attr->build_id = attr->comm = attr->comm_exec =
			attr->task = 1;
	/* These records hold kernel addresses, so they are only for those who see such anyway. */
	for (unsigned i = 0; event == sampler->tasks && i < sampling->events->len; i++)
		attr->ksymbol |= ((const struct op_event *)sampling->events->pdata[i])->kernel;
	op_layout_add_event(sampler->layout, &row);
}

static bool has_gone_offline(int tid, int cpu)
{
	return op_perf_try(op_perf_dummy((struct perf_event_attr){ 0 }), NULL, tid, cpu) == ENODEV;
}

/* Opens the stream's event @index on a CPU, if that is of its kind.  Returns 0 or the errno. */
static int open_event(op_sampler *sampler, uint32_t index, const struct op_encoding *encoding,
		      int tid, uint32_t cpu_index)
{
	struct perf_event_attr *attr = &op_layout_event(sampler->layout, index)->attr;
	int cpu = g_array_index(sampler->cpus, int, cpu_index);
	uint64_t id;
	int fd, failure;

	if (!op_encoding_is_on_cpu(encoding, cpu))
		return 0;
	fd = op_perf_open(attr, encoding, tid, cpu);
	failure = fd < 0 ? errno : 0;
	if (failure)
		return failure == ENODEV && has_gone_offline(tid, cpu) ? 0 : failure;
	op_buffers_add(sampler->buffers, fd, cpu_index, attr);
	if (ioctl(fd, PERF_EVENT_IOC_ID, &id))
		return errno;
	op_layout_add_id(sampler->layout, index, id);
	return 0;
}

/* Either the event that tells of tasks, or the others.  A thread that has ended is no error. */
static bool open_events(op_sampler *sampler, bool of_tasks, int tid, GError **error)
{
	for (uint32_t cpu = 0; cpu < sampler->cpus->len; cpu++) {
		for (uint32_t i = 0, index = 0; i < sampler->events->len; i++) {
			const struct op_event *event = sampler->events->pdata[i];
			int failure = 0;

			for (unsigned j = 0; !failure && j < event->encodings->len; j++, index++)
				if ((event == sampler->tasks) == of_tasks)
					failure = open_event(sampler, index,
							     op_event_encoding(event, j), tid, cpu);
			if (failure)
				return failure == ESRCH || op_perf_explain(event, failure, error);
		}
	}
	return true;
}

/* A child inherits what is open so far.  If any CPU samples it, all must follow it. */
static bool open_task(op_sampler *sampler, int tid, GError **error)
{
	return open_events(sampler, true, tid, error) && open_events(sampler, false, tid, error);
}

/*
 * Threads inherit the events of the thread that starts them.  One that starts while we attach may
 * have all, some or none, so it gets its own, and relay_unless_repeated() drops what is then seen
 * twice.
 */
static bool open_threads(op_sampler *sampler, const struct op_sampling *sampling, GError **error)
{
	g_autoptr(GHashTable) attached = g_hash_table_new(NULL, NULL);

	for (unsigned scan = 0; scan < MOST_THREAD_SCANS; scan++) {
		g_autoptr(GArray) tids = op_list_threads(sampling->pid);
		unsigned before = g_hash_table_size(attached);

		for (unsigned i = 0; i < tids->len; i++) {
			int tid = g_array_index(tids, int, i);

			if (g_hash_table_add(attached, GINT_TO_POINTER(tid)) &&
			    !open_task(sampler, tid, error))
				return false;
		}
		if (g_hash_table_size(attached) == before)
			break;
		if (scan == 1)
			sampler->overlap = op_overlap_new();
	}
	return op_buffers_have_events(sampler->buffers) ||
	       op_fail(error, OP_ERROR_NOT_FOUND, OP_NO_SUCH_PROCESS, sampling->pid);
}

static void add_events(op_sampler *sampler, const struct op_sampling *sampling)
{
	sampler->tasks = op_event_new();
	op_event_describe(sampler->tasks, "dummy", "Tasks and mappings", NULL);
	op_event_add_encoding(sampler->tasks, "software", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
	sampler->tasks->kernel = false;
	sampler->events = g_ptr_array_new();
	g_ptr_array_extend(sampler->events, sampling->events, NULL, NULL);
	g_ptr_array_add(sampler->events, sampler->tasks);
	for (unsigned i = 0; i < sampler->events->len; i++) {
		const struct op_event *event = sampler->events->pdata[i];

		for (unsigned j = 0; j < event->encodings->len; j++)
			add_event(sampler, event, op_event_encoding(event, j), sampling);
	}
}

static bool discard(const struct op_record *record G_GNUC_UNUSED, void *data G_GNUC_UNUSED,
		    GError **error G_GNUC_UNUSED)
{
	return true;
}

static op_sampler *open_sampler(const struct op_sampling *sampling, bool with_offline,
				GError **error)
{
	GArray *cpus = op_online_cpus(error);
	g_autoptr(op_sampler) sampler = NULL;
	unsigned online;
	bool opened;

	if (!cpus)
		return NULL;
	op_add_allowed_cpus(cpus);
	online = cpus->len;
	if (with_offline)
		op_add_offline_cpus(cpus);
	sampler = g_new0(op_sampler, 1);
	sampler->cpus = cpus;
	sampler->system_wide = sampling->target == OP_TARGET_SYSTEM;
	sampler->layout = op_layout_new();
	sampler->buffers = op_buffers_new(cpus->len, online);
	sampler->parents = sampler->system_wide ? NULL : op_parents_new(sampling->events->pdata[0]);
	add_events(sampler, sampling);
	op_raise_limits();
	if (sampling->target == OP_TARGET_PROCESS)
		opened = open_threads(sampler, sampling, error);
	else
		opened = open_task(
			sampler, sampling->target == OP_TARGET_SYSTEM ? -1 : sampling->pid, error);
	if (!opened ||
	    !op_buffers_connect(sampler->buffers, sampling->unwinding == OP_UNWIND_DWARF, error))
		return NULL;
	/* Until every CPU had its ring, an exec could be told of, and the next one not. */
	if (!op_buffers_drain(sampler->buffers, sampler->layout, discard, NULL, error))
		return NULL;
	return g_steal_pointer(&sampler);
}

/* A task's event may wait on an offline CPU, but only online ones are listed as of some kind. */
static bool can_wait_for_cpus(const struct op_sampling *sampling)
{
	for (unsigned i = 0; i < sampling->events->len; i++) {
		const struct op_event *event = sampling->events->pdata[i];

		for (unsigned j = 0; j < event->encodings->len; j++)
			if (op_event_encoding(event, j)->cpus)
				return false;
	}
	return sampling->target != OP_TARGET_SYSTEM;
}

/* Offline CPUs are done without if a PMU, or a limit on memory or descriptors, refuses them. */
op_sampler *op_sampler_open(const struct op_sampling *sampling, GError **error)
{
	op_sampler *sampler =
		can_wait_for_cpus(sampling) ? open_sampler(sampling, true, NULL) : NULL;

	return sampler ? sampler : open_sampler(sampling, false, error);
}

void op_sampler_free(op_sampler *sampler)
{
	op_buffers_free(sampler->buffers);
	g_array_unref(sampler->cpus);
	g_ptr_array_unref(sampler->events);
	op_event_free(sampler->tasks);
	op_layout_free(sampler->layout);
	op_resync_clear(&sampler->resync);
	g_clear_pointer(&sampler->overlap, op_overlap_free);
	g_clear_pointer(&sampler->parents, op_parents_free);
	g_free(sampler);
}

void op_sampler_enable(const op_sampler *sampler)
{
	op_buffers_control(sampler->buffers, PERF_EVENT_IOC_ENABLE);
}

const op_layout *op_sampler_layout(const op_sampler *sampler)
{
	return sampler->layout;
}

op_cpu_watch *op_sampler_watch_cpus(const op_sampler *sampler)
{
	g_autoptr(GArray) covered = g_array_new(false, false, sizeof(int));

	for (unsigned i = 0; i < sampler->cpus->len; i++)
		if (op_buffers_cover(sampler->buffers, i))
			g_array_append_val(covered, g_array_index(sampler->cpus, int, i));
	return op_cpu_watch_new(covered, sampler->system_wide, NULL);
}

unsigned op_sampler_room(const op_sampler *sampler)
{
	return op_buffers_room(sampler->buffers);
}

void op_sampler_wait(op_sampler *sampler, struct pollfd *others, size_t count, int timeout)
{
	op_buffers_wait(sampler->buffers, others, count, timeout);
}

struct relay {
	op_sampler *sampler;
	op_record_sink *sink;
	void *data;
};

static bool relay_made_up(const struct op_record *record, void *data, GError **error)
{
	const struct relay *relay = data;

	return op_sampler_inject(relay->sampler, *record, relay->sink, relay->data, error);
}

static bool relay_unless_repeated(const struct op_record *record, void *data, GError **error)
{
	const struct relay *relay = data;

	op_resync_follow(&relay->sampler->resync, record);
	if (!record->bytes)
		return relay_made_up(record, data, error);
	if (relay->sampler->parents)
		op_parents_follow(relay->sampler->parents, record);
	if (record->type == PERF_RECORD_LOST)
		relay->sampler->lost += record->lost;
	return (relay->sampler->overlap && op_overlap_is_repeat(relay->sampler->overlap, record)) ||
	       relay->sink(record, relay->data, error);
}

static bool catch_up(struct relay *relay, GError **error)
{
	return op_buffers_drain(relay->sampler->buffers, relay->sampler->layout,
				relay_unless_repeated, relay, error);
}

bool op_sampler_drain(op_sampler *sampler, op_record_sink *sink, void *data, GError **error)
{
	struct relay relay = { sampler, sink, data };

	if (!catch_up(&relay, error))
		return false;
	return !op_resync_read(&sampler->resync) ||
	       (catch_up(&relay, error) &&
		op_resync_describe(&sampler->resync, relay_made_up, &relay, error));
}

bool op_sampler_stop(op_sampler *sampler, op_record_sink *sink, void *data, GError **error)
{
	struct op_record unreported = { .type = PERF_RECORD_LOST };

	op_buffers_control(sampler->buffers, PERF_EVENT_IOC_DISABLE);
	if (!op_sampler_drain(sampler, sink, data, error))
		return false;
	/* A loss is reported with the next record that fits, and there may have been none. */
	unreported.lost = op_buffers_lost(sampler->buffers);
	op_buffers_close(sampler->buffers); /* writing the session takes descriptors too */
	if (unreported.lost <= sampler->lost)
		return true;
	unreported.lost -= sampler->lost;
	unreported.time = op_now(CLOCK_MONOTONIC);
	return op_sampler_inject(sampler, unreported, sink, data, error);
}

bool op_sampler_inject(const op_sampler *sampler, struct op_record record, op_record_sink *sink,
		       void *data, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);

	op_record_encode(&op_layout_event(sampler->layout, 0)->attr, &record, bytes);
	record.bytes = bytes->str;
	record.size = bytes->len;
	return sink(&record, data, error);
}
