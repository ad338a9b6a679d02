#include "pe_profiling/sampler.h"

#include <errno.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "libop/convert/off_cpu.h"
#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/text.h"
#include "pe_profiling/overlap.h"
#include "pe_profiling/perf_event.h"
#include "pe_profiling/procfs.h"
#include "pe_profiling/resync.h"
#include "pe_profiling/ring.h"

/* What is tried first for each CPU.  The size is halved until the kernel lets us lock it. */
#define RING_SIZE ((size_t)512 << 10)
#define STACK_RING_SIZE ((size_t)16 << 20)
#define ALL_STACK_RINGS ((size_t)256 << 20)
#define LARGEST_TASK_RING ((size_t)256 << 10)
#define SMALLEST_RING ((size_t)64 << 10)
#define MOST_THREAD_SCANS 4

struct descriptor {
	int fd;
	uint32_t ring;
};

struct op_sampler {
	op_layout *layout;
	GPtrArray *events; /* borrowed; the last is @tasks */
	/* It tells of tasks and mappings, on rings where no flood of samples can crowd them out. */
	struct op_event *tasks;
	GArray *cpus;
	unsigned online; /* how many of them were at the start; those come first */
	bool system_wide;
	GArray *descriptors;
	/* One for each CPU's samples, and then one for each CPU's tasks and mappings. */
	struct op_ring *rings;
	unsigned ring_count;
	size_t ring_size; /* of those for samples */
	struct op_resync resync;
	unsigned *polled;    /* for each ring, the descriptor that it is waited for through */
	uint64_t lost;	     /* as LOST records have told */
	op_overlap *overlap; /* NULL unless threads started while we attached */
};

static struct descriptor *descriptor_at(const op_sampler *sampler, unsigned index)
{
	return &g_array_index(sampler->descriptors, struct descriptor, index);
}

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
	attr->sample_id_all = attr->use_clockid = attr->disabled = 1;
	attr->clockid = CLOCK_MONOTONIC;
	attr->inherit = sampling->target != OP_TARGET_SYSTEM;
	attr->enable_on_exec = sampling->target == OP_TARGET_COMMAND;
	op_ask_for_stacks(attr, sampling->unwinding);
	attr->context_switch = !strcmp(event->name, OP_OFF_CPU_NAME);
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
	struct descriptor descriptor = { .ring = cpu_index +
						 (attr->mmap ? sampler->cpus->len : 0) };
	uint64_t id;
	int failure;

	if (!op_encoding_is_on_cpu(encoding, cpu))
		return 0;
	descriptor.fd = op_perf_open(attr, encoding, tid, cpu);
	failure = descriptor.fd < 0 ? errno : 0;
	if (failure)
		return failure == ENODEV && has_gone_offline(tid, cpu) ? 0 : failure;
	g_array_append_val(sampler->descriptors, descriptor);
	if (ioctl(descriptor.fd, PERF_EVENT_IOC_ID, &id))
		return errno;
	op_layout_add_id(sampler->layout, index, id);
	return 0;
}

/* A thread that has just ended is no error. */
static bool open_task(op_sampler *sampler, int tid, GError **error)
{
	for (uint32_t cpu = 0; cpu < sampler->cpus->len; cpu++) {
		for (uint32_t i = 0, index = 0; i < sampler->events->len; i++) {
			const struct op_event *event = sampler->events->pdata[i];
			int failure = 0;

			for (unsigned j = 0; !failure && j < event->encodings->len; j++)
				failure = open_event(sampler, index++, op_event_encoding(event, j),
						     tid, cpu);
			if (failure)
				return failure == ESRCH || op_perf_explain(event, failure, error);
		}
	}
	return true;
}

/*
 * Threads inherit the events of the thread that starts them.  One that starts while we attach may
 * have all, some or none, so it gets its own, and drain_once() drops what is then seen twice.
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
	return sampler->descriptors->len ||
	       op_fail(error, OP_ERROR_NOT_FOUND,
		       "Unable to find process information for process %d.", sampling->pid);
}

static bool map_rings(op_sampler *sampler, size_t size, bool copies_stacks)
{
	/* A quarter of a ring of stacks would be too much for 64 CPUs under the usual limit. */
	size_t share = copies_stacks ? MAX(size / 8, SMALLEST_RING) : size / 4;
	size_t task_size = CLAMP(share, (size_t)getpagesize(), LARGEST_TASK_RING);

	sampler->ring_size = size;
	for (unsigned i = 0; i < sampler->ring_count; i++) {
		op_ring_unmap(&sampler->rings[i]);
		sampler->polled[i] = sampler->descriptors->len;
	}
	for (unsigned i = 0; i < sampler->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(sampler, i);
		struct op_ring *ring = &sampler->rings[descriptor->ring];
		bool for_tasks = descriptor->ring >= sampler->cpus->len;
		size_t sample_size =
			descriptor->ring < sampler->online ? size : SMALLEST_RING << copies_stacks;

		if (ring->control)
			continue;
		if (!op_ring_map(ring, descriptor->fd, for_tasks ? task_size : sample_size))
			return false;
		ring->tells_of_tasks = for_tasks;
		sampler->polled[descriptor->ring] = i;
	}
	return true;
}

static bool connect_rings(op_sampler *sampler, bool copies_stacks, GError **error)
{
	size_t size = copies_stacks ? STACK_RING_SIZE : RING_SIZE;

	while (size > RING_SIZE && size * sampler->online > ALL_STACK_RINGS)
		size /= 2;
	for (; !map_rings(sampler, size, copies_stacks); size /= 2)
		if ((errno != EPERM && errno != ENOMEM) || size == (SMALLEST_RING << copies_stacks))
			return op_fail_errno(error,
					     "cannot lock memory for samples (see ulimit -l and "
					     "kernel.perf_event_mlock_kb)");
	for (unsigned i = 0; i < sampler->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(sampler, i);
		unsigned owner = sampler->polled[descriptor->ring];

		if (i != owner && ioctl(descriptor->fd, PERF_EVENT_IOC_SET_OUTPUT,
					descriptor_at(sampler, owner)->fd))
			return op_fail_errno(error, "cannot give the events of a CPU one buffer");
	}
	return true;
}

static void control_all(const op_sampler *sampler, unsigned long request)
{
	for (unsigned i = 0; i < sampler->descriptors->len; i++)
		ioctl(descriptor_at(sampler, i)->fd, request, 0);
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

/* A container may be shown a made-up list, but a CPU that we may run on is online for sure. */
static void add_allowed_cpus(GArray *cpus)
{
	cpu_set_t allowed[OP_MOST_CPUS / CPU_SETSIZE];

	if (sched_getaffinity(0, sizeof(allowed), allowed))
		return;
	for (int cpu = 0; cpu < OP_MOST_CPUS; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(allowed), allowed) && !op_has_number(cpus, cpu))
			g_array_append_val(cpus, cpu);
}

static op_sampler *open_sampler(const struct op_sampling *sampling, bool with_offline,
				GError **error)
{
	GArray *cpus = op_online_cpus(error);
	g_autoptr(op_sampler) sampler = NULL;
	bool opened;

	if (!cpus)
		return NULL;
	add_allowed_cpus(cpus);
	sampler = g_new0(op_sampler, 1);
	sampler->online = cpus->len;
	if (with_offline)
		op_add_offline_cpus(cpus);
	sampler->cpus = cpus;
	sampler->system_wide = sampling->target == OP_TARGET_SYSTEM;
	sampler->layout = op_layout_new();
	sampler->descriptors = g_array_new(false, false, sizeof(struct descriptor));
	sampler->ring_count = 2 * cpus->len;
	sampler->rings = g_new0(struct op_ring, sampler->ring_count);
	sampler->polled = g_new0(unsigned, sampler->ring_count);
	add_events(sampler, sampling);
	op_raise_limits();
	if (sampling->target == OP_TARGET_PROCESS)
		opened = open_threads(sampler, sampling, error);
	else
		opened = open_task(
			sampler, sampling->target == OP_TARGET_SYSTEM ? -1 : sampling->pid, error);
	if (!opened || !connect_rings(sampler, sampling->unwinding == OP_UNWIND_DWARF, error))
		return NULL;
	if (sampling->target != OP_TARGET_COMMAND)
		control_all(sampler, PERF_EVENT_IOC_ENABLE);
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

static void close_events(op_sampler *sampler)
{
	for (unsigned i = 0; i < sampler->ring_count; i++)
		op_ring_unmap(&sampler->rings[i]);
	for (unsigned i = 0; i < sampler->descriptors->len; i++)
		close(descriptor_at(sampler, i)->fd);
	g_array_set_size(sampler->descriptors, 0);
}

void op_sampler_free(op_sampler *sampler)
{
	close_events(sampler);
	g_array_unref(sampler->descriptors);
	g_array_unref(sampler->cpus);
	g_ptr_array_unref(sampler->events);
	op_event_free(sampler->tasks);
	op_layout_free(sampler->layout);
	op_resync_clear(&sampler->resync);
	g_clear_pointer(&sampler->overlap, op_overlap_free);
	g_free(sampler->rings);
	g_free(sampler->polled);
	g_free(sampler);
}

const op_layout *op_sampler_layout(const op_sampler *sampler)
{
	return sampler->layout;
}

op_cpu_watch *op_sampler_watch_cpus(const op_sampler *sampler)
{
	g_autoptr(GArray) covered = g_array_new(false, false, sizeof(int));

	for (unsigned i = 0; i < sampler->cpus->len; i++)
		if (sampler->rings[sampler->cpus->len + i].control)
			g_array_append_val(covered, g_array_index(sampler->cpus, int, i));
	return op_cpu_watch_new(covered, sampler->system_wide, NULL);
}

unsigned op_sampler_room(const op_sampler *sampler)
{
	return sampler->ring_size / UINT16_MAX;
}

/* The next descriptor on the same ring, for when the tasks of one have ended; or their number. */
static unsigned next_on_ring(const op_sampler *sampler, unsigned index)
{
	uint32_t ring = descriptor_at(sampler, index)->ring;

	while (++index < sampler->descriptors->len && descriptor_at(sampler, index)->ring != ring)
		;
	return index;
}

void op_sampler_wait(op_sampler *sampler, struct pollfd *others, size_t count, int timeout)
{
	unsigned rings = sampler->ring_count;
	g_autofree struct pollfd *all = g_new0(struct pollfd, rings + count);

	for (unsigned i = 0; i < rings; i++) {
		bool alive = sampler->polled[i] < sampler->descriptors->len;

		all[i].fd = alive ? descriptor_at(sampler, sampler->polled[i])->fd : -1;
		all[i].events = POLLIN;
	}
	memcpy(all + rings, others, count * sizeof(*others));
	poll(all, rings + count, timeout);
	memcpy(others, all + rings, count * sizeof(*others));
	for (unsigned i = 0; i < rings; i++)
		if (all[i].revents & (POLLHUP | POLLERR))
			sampler->polled[i] = next_on_ring(sampler, sampler->polled[i]);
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

static bool drain_once(const struct op_record *record, void *data, GError **error)
{
	const struct relay *relay = data;

	op_resync_follow(&relay->sampler->resync, record);
	if (!record->bytes)
		return relay_made_up(record, data, error);
	if (record->type == PERF_RECORD_LOST)
		relay->sampler->lost += record->lost;
	return (relay->sampler->overlap && op_overlap_is_repeat(relay->sampler->overlap, record)) ||
	       relay->sink(record, relay->data, error);
}

bool op_sampler_drain(op_sampler *sampler, op_record_sink *sink, void *data, GError **error)
{
	struct relay relay = { sampler, sink, data };

	return op_rings_drain(sampler->rings, sampler->ring_count, sampler->layout,
			      op_now(CLOCK_MONOTONIC), drain_once, &relay, error) &&
	       op_resync_describe(&sampler->resync, relay_made_up, &relay, error);
}

bool op_sampler_stop(op_sampler *sampler, op_record_sink *sink, void *data, GError **error)
{
	struct op_record unreported = { .type = PERF_RECORD_LOST };

	control_all(sampler, PERF_EVENT_IOC_DISABLE);
	if (!op_sampler_drain(sampler, sink, data, error))
		return false;
	/*
	 * A loss is reported with the next record that fits, and there may have been none.  Only a
	 * full ring loses samples; some kernels also count here the ticks that a late timer
	 * skipped.
	 */
	for (unsigned i = 0; i < sampler->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(sampler, i);
		uint64_t value_and_lost[2] = { 0 };

		if (descriptor->ring < sampler->cpus->len &&
		    sampler->rings[descriptor->ring].was_full &&
		    read(descriptor->fd, value_and_lost, sizeof(value_and_lost)) > 0)
			unreported.lost += value_and_lost[1];
	}
	close_events(sampler); /* writing the session takes descriptors too */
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
