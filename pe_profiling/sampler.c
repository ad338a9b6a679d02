#include "pe_profiling/sampler.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "pe_profiling/perf_event.h"
#include "pe_profiling/procfs.h"
#include "pe_profiling/ring.h"

/* With its control page, what the kernel lets any user lock for each CPU by default. */
#define RING_SIZE ((size_t)512 << 10)
#define MOST_THREAD_SCANS 4

struct descriptor {
	int fd;
	uint32_t cpu_index;
};

/* The descriptor whose samples count for one thread, where two may see it. */
struct owner {
	uint32_t tid, event, cpu, zero;
	uint64_t id;
};

struct op_sampler {
	op_layout *layout;
	GArray *cpus;
	GArray *descriptors;
	struct op_ring *rings; /* one for each CPU */
	unsigned *polled;      /* for each ring, the descriptor that it is waited for through */
	uint64_t lost;	       /* as LOST records have told */
	bool may_overlap;
	OP_TABLE(struct owner) owners;
};

static struct descriptor *descriptor_at(const op_sampler *sampler, unsigned index)
{
	return &g_array_index(sampler->descriptors, struct descriptor, index);
}

/* Each encoding is an event of the stream.  They share a name, so reports add them up. */
static void add_event(op_layout *layout, const struct op_event *event,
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
	if (sampling->with_stacks) {
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
		attr->exclude_callchain_kernel = attr->exclude_kernel;
	}
	if (event->format && sampling->with_fields)
		attr->sample_type |= PERF_SAMPLE_RAW;
	/* Some tracepoints count a quantity.  Without this, each unit of it would be a sample. */
	if (event->format && event->period == 1)
		attr->sample_type |= PERF_SAMPLE_PERIOD;
	if (!layout->events->len)
		attr->mmap = attr->mmap2 = attr->build_id = attr->comm = attr->comm_exec =
			attr->task = 1;
	op_layout_add_event(layout, &row);
}

/*
 * Opens the stream's event @index on a CPU, if that is of its kind.  The first event also tells of
 * mappings and tasks, so on other CPUs a dummy does that in its name.  Returns 0 or the errno.
 */
static int open_event(op_sampler *sampler, uint32_t index, const struct op_encoding *encoding,
		      int tid, uint32_t cpu_index)
{
	struct perf_event_attr *attr = &op_layout_event(sampler->layout, index)->attr;
	struct perf_event_attr dummy = op_perf_dummy(*attr);
	int cpu = g_array_index(sampler->cpus, int, cpu_index);
	struct descriptor descriptor = { .cpu_index = cpu_index };
	uint64_t id;

	if (op_encoding_is_on_cpu(encoding, cpu))
		descriptor.fd = op_perf_open(attr, encoding, tid, cpu);
	else if (!index)
		descriptor.fd = op_perf_open(&dummy, NULL, tid, cpu);
	else
		return 0;
	if (descriptor.fd < 0)
		return errno;
	g_array_append_val(sampler->descriptors, descriptor);
	if (ioctl(descriptor.fd, PERF_EVENT_IOC_ID, &id))
		return errno;
	op_layout_add_id(sampler->layout, index, id);
	return 0;
}

/* A thread that has just ended is no error. */
static bool open_task(op_sampler *sampler, const struct op_sampling *sampling, int tid,
		      GError **error)
{
	for (uint32_t cpu = 0; cpu < sampler->cpus->len; cpu++) {
		for (uint32_t i = 0, index = 0; i < sampling->events->len; i++) {
			const struct op_event *event = sampling->events->pdata[i];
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
			    !open_task(sampler, sampling, tid, error))
				return false;
		}
		if (g_hash_table_size(attached) == before)
			break;
		sampler->may_overlap = scan > 0;
	}
	return sampler->descriptors->len ||
	       op_fail(error, OP_ERROR_NOT_FOUND,
		       "Unable to find process information for process %d.", sampling->pid);
}

static bool map_rings(op_sampler *sampler, size_t size)
{
	for (unsigned cpu = 0; cpu < sampler->cpus->len; cpu++)
		op_ring_unmap(&sampler->rings[cpu]);
	for (unsigned i = 0; i < sampler->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(sampler, i);
		struct op_ring *ring = &sampler->rings[descriptor->cpu_index];

		if (ring->control)
			continue;
		if (!op_ring_map(ring, descriptor->fd, size))
			return false;
		sampler->polled[descriptor->cpu_index] = i;
	}
	return true;
}

static bool connect_rings(op_sampler *sampler, GError **error)
{
	for (size_t size = RING_SIZE; !map_rings(sampler, size); size /= 2)
		if ((errno != EPERM && errno != ENOMEM) || size == (size_t)getpagesize())
			return op_fail_errno(error,
					     "cannot lock memory for samples (see ulimit -l and "
					     "kernel.perf_event_mlock_kb)");
	for (unsigned i = 0; i < sampler->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(sampler, i);
		unsigned owner = sampler->polled[descriptor->cpu_index];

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

op_sampler *op_sampler_open(const struct op_sampling *sampling, GError **error)
{
	GArray *cpus = op_online_cpus(error);
	g_autoptr(op_sampler) sampler = NULL;
	bool opened;

	if (!cpus)
		return NULL;
	sampler = g_new0(op_sampler, 1);
	sampler->cpus = cpus;
	sampler->layout = op_layout_new();
	sampler->descriptors = g_array_new(false, false, sizeof(struct descriptor));
	sampler->rings = g_new0(struct op_ring, cpus->len);
	sampler->polled = g_new0(unsigned, cpus->len);
	op_table_init(&sampler->owners, struct owner, id);
	for (unsigned i = 0; i < sampling->events->len; i++) {
		const struct op_event *event = sampling->events->pdata[i];

		for (unsigned j = 0; j < event->encodings->len; j++)
			add_event(sampler->layout, event, op_event_encoding(event, j), sampling);
	}
	op_raise_descriptor_limit();
	if (sampling->target == OP_TARGET_PROCESS)
		opened = open_threads(sampler, sampling, error);
	else
		opened =
			open_task(sampler, sampling,
				  sampling->target == OP_TARGET_SYSTEM ? -1 : sampling->pid, error);
	if (!opened || !connect_rings(sampler, error))
		return NULL;
	if (sampling->target != OP_TARGET_COMMAND)
		control_all(sampler, PERF_EVENT_IOC_ENABLE);
	return g_steal_pointer(&sampler);
}

void op_sampler_free(op_sampler *sampler)
{
	for (unsigned cpu = 0; cpu < sampler->cpus->len; cpu++)
		op_ring_unmap(&sampler->rings[cpu]);
	for (unsigned i = 0; i < sampler->descriptors->len; i++)
		close(descriptor_at(sampler, i)->fd);
	g_array_unref(sampler->descriptors);
	g_array_unref(sampler->cpus);
	op_layout_free(sampler->layout);
	op_table_clear(&sampler->owners.base);
	g_free(sampler->rings);
	g_free(sampler->polled);
	g_free(sampler);
}

const op_layout *op_sampler_layout(const op_sampler *sampler)
{
	return sampler->layout;
}

/* The next descriptor on the same ring, for when the tasks of one have ended; or their number. */
static unsigned next_on_ring(const op_sampler *sampler, unsigned index)
{
	uint32_t cpu = descriptor_at(sampler, index)->cpu_index;

	while (++index < sampler->descriptors->len &&
	       descriptor_at(sampler, index)->cpu_index != cpu)
		;
	return index;
}

void op_sampler_wait(op_sampler *sampler, struct pollfd *others, size_t count, int timeout)
{
	unsigned rings = sampler->cpus->len;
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

static void forget_owners(op_sampler *sampler, uint32_t tid)
{
	for (unsigned cpu = 0; cpu < sampler->cpus->len; cpu++) {
		for (uint32_t event = 0; event < sampler->layout->events->len; event++) {
			struct owner key = { tid, event, g_array_index(sampler->cpus, int, cpu), 0,
					     0 };
			uint32_t row = op_table_find(&sampler->owners, &key);

			if (row != OP_NONE)
				sampler->owners.rows[row].id = 0;
		}
	}
}

static bool is_seen_twice(op_sampler *sampler, const struct op_record *record)
{
	struct owner key = { record->tid, record->event, record->cpu, 0, 0 }, *owner;

	if (record->type == PERF_RECORD_FORK)
		forget_owners(sampler, record->tid);
	if (record->type != PERF_RECORD_SAMPLE)
		return false;
	owner = op_table_get(&sampler->owners, &key);
	owner->id = owner->id ? owner->id : record->id;
	return owner->id != record->id;
}

struct relay {
	op_sampler *sampler;
	op_record_sink *sink;
	void *data;
};

static bool drain_once(const struct op_record *record, void *data, GError **error)
{
	const struct relay *relay = data;

	if (record->type == PERF_RECORD_LOST)
		relay->sampler->lost += record->lost;
	return (relay->sampler->may_overlap && is_seen_twice(relay->sampler, record)) ||
	       relay->sink(record, relay->data, error);
}

bool op_sampler_drain(op_sampler *sampler, op_record_sink *sink, void *data, GError **error)
{
	struct relay relay = { sampler, sink, data };

	return op_rings_drain(sampler->rings, sampler->cpus->len, sampler->layout,
			      op_now(CLOCK_MONOTONIC), drain_once, &relay, error);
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

		if (sampler->rings[descriptor->cpu_index].was_full &&
		    read(descriptor->fd, value_and_lost, sizeof(value_and_lost)) > 0)
			unreported.lost += value_and_lost[1];
	}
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
