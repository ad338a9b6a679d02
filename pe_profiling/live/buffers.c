#include "pe_profiling/live/buffers.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "libop/event/event.h"
#include "libutil/clock.h"
#include "libutil/error.h"
#include "pe_profiling/live/ring.h"

/* What is tried first for each CPU.  The size is halved until the kernel lets us lock it. */
#define RING_SIZE ((size_t)512 << 10)
#define STACK_RING_SIZE ((size_t)16 << 20)
#define ALL_STACK_RINGS ((size_t)256 << 20)
#define LARGEST_TASK_RING ((size_t)256 << 10)
#define SMALLEST_RING ((size_t)64 << 10)
/* In a virtual machine, taking a sample of a clock can last for a good part of this. */
#define SHORT_PERIOD_NS 50000

struct descriptor {
	int fd;
	uint32_t ring;
	bool may_outrun_timer;
};

struct op_buffers {
	unsigned cpus, online;
	GArray *descriptors;
	/* One for each CPU's samples, and then one for each CPU's tasks and mappings. */
	struct op_ring *rings;
	unsigned ring_count;
	size_t ring_size; /* of those for samples */
	unsigned *polled; /* for each ring, the descriptor that it is waited for through */
};

static struct descriptor *descriptor_at(const op_buffers *buffers, unsigned index)
{
	return &g_array_index(buffers->descriptors, struct descriptor, index);
}

op_buffers *op_buffers_new(unsigned cpus, unsigned online)
{
	op_buffers *buffers = g_new0(op_buffers, 1);

	buffers->cpus = cpus;
	buffers->online = online;
	buffers->descriptors = g_array_new(false, false, sizeof(struct descriptor));
	buffers->ring_count = 2 * cpus;
	buffers->rings = g_new0(struct op_ring, buffers->ring_count);
	buffers->polled = g_new0(unsigned, buffers->ring_count);
	return buffers;
}

void op_buffers_close(op_buffers *buffers)
{
	for (unsigned i = 0; i < buffers->ring_count; i++)
		op_ring_unmap(&buffers->rings[i]);
	for (unsigned i = 0; i < buffers->descriptors->len; i++)
		close(descriptor_at(buffers, i)->fd);
	g_array_set_size(buffers->descriptors, 0);
}

void op_buffers_free(op_buffers *buffers)
{
	op_buffers_close(buffers);
	g_array_unref(buffers->descriptors);
	g_free(buffers->rings);
	g_free(buffers->polled);
	g_free(buffers);
}

static bool may_outrun_timer(const struct perf_event_attr *attr)
{
	return op_event_is_clock(attr) &&
	       (attr->freq ? attr->sample_freq > OP_SECOND / SHORT_PERIOD_NS :
			     attr->sample_period < SHORT_PERIOD_NS);
}

void op_buffers_add(op_buffers *buffers, int fd, unsigned cpu, const struct perf_event_attr *attr)
{
	struct descriptor descriptor = { fd, cpu + (attr->mmap ? buffers->cpus : 0),
					 may_outrun_timer(attr) };

	g_array_append_val(buffers->descriptors, descriptor);
}

bool op_buffers_have_events(const op_buffers *buffers)
{
	return buffers->descriptors->len;
}

static bool map_rings(op_buffers *buffers, size_t size, bool copies_stacks)
{
	/* A quarter of a ring of stacks would be too much for 64 CPUs under the usual limit. */
	size_t share = copies_stacks ? MAX(size / 8, SMALLEST_RING) : size / 4;
	size_t task_size = CLAMP(share, (size_t)getpagesize(), LARGEST_TASK_RING);

	buffers->ring_size = size;
	for (unsigned i = 0; i < buffers->ring_count; i++) {
		op_ring_unmap(&buffers->rings[i]);
		buffers->polled[i] = buffers->descriptors->len;
	}
	for (unsigned i = 0; i < buffers->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(buffers, i);
		struct op_ring *ring = &buffers->rings[descriptor->ring];
		bool for_tasks = descriptor->ring >= buffers->cpus;
		size_t sample_size =
			descriptor->ring < buffers->online ? size : SMALLEST_RING << copies_stacks;

		if (ring->control)
			continue;
		if (!op_ring_map(ring, descriptor->fd, for_tasks ? task_size : sample_size))
			return false;
		ring->tells_of_tasks = for_tasks;
		buffers->polled[descriptor->ring] = i;
	}
	return true;
}

bool op_buffers_connect(op_buffers *buffers, bool copies_stacks, GError **error)
{
	size_t size = copies_stacks ? STACK_RING_SIZE : RING_SIZE;

	while (size > RING_SIZE && size * buffers->online > ALL_STACK_RINGS)
		size /= 2;
	for (; !map_rings(buffers, size, copies_stacks); size /= 2)
		if ((errno != EPERM && errno != ENOMEM) || size == (SMALLEST_RING << copies_stacks))
			return op_fail_errno(error,
					     "cannot lock memory for samples (see ulimit -l and "
					     "kernel.perf_event_mlock_kb)");
	for (unsigned i = 0; i < buffers->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(buffers, i);
		unsigned owner = buffers->polled[descriptor->ring];

		if (i != owner && ioctl(descriptor->fd, PERF_EVENT_IOC_SET_OUTPUT,
					descriptor_at(buffers, owner)->fd))
			return op_fail_errno(error, "cannot give the events of a CPU one buffer");
	}
	return true;
}

bool op_buffers_cover(const op_buffers *buffers, unsigned cpu)
{
	return buffers->rings[buffers->cpus + cpu].control;
}

unsigned op_buffers_room(const op_buffers *buffers)
{
	return buffers->ring_size / UINT16_MAX;
}

void op_buffers_control(const op_buffers *buffers, unsigned long request)
{
	for (unsigned i = 0; i < buffers->descriptors->len; i++)
		ioctl(descriptor_at(buffers, i)->fd, request, 0);
}

/* The next descriptor on the same ring, for when the tasks of one have ended; or their number. */
static unsigned next_on_ring(const op_buffers *buffers, unsigned index)
{
	uint32_t ring = descriptor_at(buffers, index)->ring;

	while (++index < buffers->descriptors->len && descriptor_at(buffers, index)->ring != ring)
		;
	return index;
}

void op_buffers_wait(op_buffers *buffers, struct pollfd *others, size_t count, int timeout)
{
	unsigned rings = buffers->ring_count;
	g_autofree struct pollfd *all = g_new0(struct pollfd, rings + count);

	for (unsigned i = 0; i < rings; i++) {
		bool alive = buffers->polled[i] < buffers->descriptors->len;

		all[i].fd = alive ? descriptor_at(buffers, buffers->polled[i])->fd : -1;
		all[i].events = POLLIN;
	}
	memcpy(all + rings, others, count * sizeof(*others));
	poll(all, rings + count, timeout);
	memcpy(others, all + rings, count * sizeof(*others));
	for (unsigned i = 0; i < rings; i++)
		if (all[i].revents & (POLLHUP | POLLERR))
			buffers->polled[i] = next_on_ring(buffers, buffers->polled[i]);
}

bool op_buffers_drain(op_buffers *buffers, const op_layout *layout, op_record_sink *sink,
		      void *data, GError **error)
{
	return op_rings_drain(buffers->rings, buffers->ring_count, layout, op_now(CLOCK_MONOTONIC),
			      sink, data, error);
}

/*
 * Besides what a full ring lost, some kernels count the ticks that a late timer skipped.  At the
 * usual rates those are time that the host took away, which is no loss to the profile.
 */
uint64_t op_buffers_lost(const op_buffers *buffers)
{
	uint64_t lost = 0;

	for (unsigned i = 0; i < buffers->descriptors->len; i++) {
		const struct descriptor *descriptor = descriptor_at(buffers, i);
		uint64_t value_and_lost[2] = { 0 };

		if (descriptor->ring < buffers->cpus &&
		    (buffers->rings[descriptor->ring].full_at || descriptor->may_outrun_timer) &&
		    read(descriptor->fd, value_and_lost, sizeof(value_and_lost)) > 0)
			lost += value_and_lost[1];
	}
	return lost;
}
