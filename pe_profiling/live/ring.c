#include "pe_profiling/live/ring.h"

#include <sys/mman.h>
#include <unistd.h>

#include "libutil/clock.h"

#define LARGEST_RECORD 65536
#define LARGEST_TASK_RECORD (PATH_MAX + 256)

bool op_ring_map(struct op_ring *ring, int fd, size_t size)
{
	size_t page = getpagesize();
	unsigned char *base = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (base == MAP_FAILED)
		return false;
	*ring = (struct op_ring){ .control = (void *)base, .data = base + page, .size = size };
	return true;
}

void op_ring_unmap(struct op_ring *ring)
{
	if (ring->control)
		munmap(ring->control, getpagesize() + ring->size);
	g_free(ring->scratch);
	*ring = (struct op_ring){ 0 };
}

/* Headers are aligned, so they never wrap. */
static const struct perf_event_header *header_at_tail(const struct op_ring *ring)
{
	return (const void *)(ring->data + (ring->tail & (ring->size - 1)));
}

/* Decodes the record at the tail. */
static bool peek(struct op_ring *ring, const op_layout *layout, GError **error)
{
	size_t offset = ring->tail & (ring->size - 1), to_end = ring->size - offset;
	const void *bytes = ring->data + offset;
	size_t size = header_at_tail(ring)->size;

	/* Fetches both ends of the next, which another CPU wrote, if it is as long as this. */
	__builtin_prefetch(ring->data + ((offset + size) & (ring->size - 1)));
	__builtin_prefetch(ring->data + ((offset + 2 * size - 1) & (ring->size - 1)));
	if (size > to_end) {
		if (!ring->scratch)
			ring->scratch = g_malloc(LARGEST_RECORD);
		memcpy(mempcpy(ring->scratch, bytes, to_end), ring->data, size - to_end);
		bytes = ring->scratch;
	}
	return op_record_decode(layout, bytes, size, &ring->next, error);
}

/* Returns the head, which it reads last: the kernel may have met the old tail until just now. */
static uint64_t consume(struct op_ring *ring)
{
	uint64_t old_tail = ring->tail, head;

	ring->tail += ring->next.size;
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_SEQ_CST);
	head = __atomic_load_n(&ring->control->data_head, __ATOMIC_SEQ_CST);
	if (head - old_tail + (ring->tells_of_tasks ? LARGEST_TASK_RECORD : LARGEST_RECORD) >
	    ring->size)
		ring->full_at = head;
	return head;
}

/* While one CPU's ring is full, a process may move there and undo what another's says of it. */
static bool is_in_doubt(const struct op_record *record, const struct op_ring *rings, size_t count)
{
	if (!op_record_is_mmap(record) && !op_record_is_exec(record))
		return false;
	for (size_t i = 0; i < count; i++)
		if (record->time < rings[i].gap_until)
			return true;
	return false;
}

/*
 * The kernel reports a loss only with the next record that fits.  Samples on other rings must not
 * be trusted until then, so the loss is given behind the last record that did fit.
 */
static bool deliver(struct op_ring *ring, const struct op_ring *rings, size_t count,
		    op_record_sink *sink, void *data, GError **error)
{
	struct op_record loss;
	bool gap_follows;

	if (!ring->tells_of_tasks) {
		bool ok = sink(&ring->next, data, error);

		consume(ring);
		return ok;
	}
	loss = (struct op_record){ PERF_RECORD_LOST, OP_RECORD_MISC_TASKS_LOST,
				   .time = ring->next.time };
	ring->gap_until = 0;
	if (!is_in_doubt(&ring->next, rings, count) &&
	    !sink(ring->next.type == PERF_RECORD_LOST ? &loss : &ring->next, data, error))
		return false;
	if (consume(ring) == ring->tail)
		gap_follows = ring->tail == ring->full_at;
	else
		gap_follows = header_at_tail(ring)->type == PERF_RECORD_LOST;
	if (!gap_follows)
		return true;
	ring->gap_until = op_now(CLOCK_MONOTONIC);
	return sink(&loss, data, error);
}

/* Restores a heap of rings, earliest first, whose entry at @index may be too late for its place. */
static void sink_down(struct op_ring **heap, size_t count, size_t index)
{
	for (size_t child; (child = 2 * index + 1) < count; index = child) {
		struct op_ring *late = heap[index];

		child += child + 1 < count && heap[child + 1]->next.time < heap[child]->next.time;
		if (late->next.time <= heap[child]->next.time)
			break;
		heap[index] = heap[child];
		heap[child] = late;
	}
}

bool op_rings_drain(struct op_ring *rings, size_t count, const op_layout *layout, uint64_t horizon,
		    op_record_sink *sink, void *data, GError **error)
{
	g_autofree struct op_ring **heap = g_new(struct op_ring *, count);
	size_t active = 0;

	for (struct op_ring *ring = rings; ring < rings + count; ring++) {
		if (ring->control)
			ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
		if (ring->tail == ring->head)
			continue;
		if (!peek(ring, layout, error))
			return false;
		heap[active++] = ring;
	}
	for (size_t i = active / 2; i-- > 0;)
		sink_down(heap, active, i);
	while (active && heap[0]->next.time <= horizon) {
		struct op_ring *ring = heap[0];

		if (!deliver(ring, rings, count, sink, data, error))
			return false;
		if (ring->tail == ring->head)
			heap[0] = heap[--active];
		else if (!peek(ring, layout, error))
			return false;
		sink_down(heap, active, 0);
	}
	return true;
}
