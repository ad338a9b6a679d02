#include "pe_profiling/live/pump.h"

#include <sched.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "pe_profiling/live/stack_tops.h"

#define BATCH_SIZE ((size_t)512 << 10)
/* The converter finds its tables out of the cache each time, so it should wake seldom. */
#define BATCHES_PER_WAKEUP 6
/* If the converter falls this far behind, the rings fill, and the kernel counts what is lost. */
#define MOST_BATCHES 256

/*
 * News of tasks and mappings is handed over at the next tick, because files must be opened before
 * they can vanish.  Ticks start short, because most are mapped early, and double up to their limit.
 */
#define FIRST_TICK_MS 4
#define LONGEST_TICK_MS 128
/* Samples can wait for a checkpoint.  These start early too, for a run that is soon killed. */
#define FIRST_CHECKPOINT (25 * OP_MILLISECOND)
#define CHECKPOINT_GROWTH 4
#define LONGEST_CHECKPOINT (700 * OP_MILLISECOND)

#define SHORTEST_SLICE_NS 100000

/* As far into a sample as the frames of a usual stack reach. */
#define FETCHED_AHEAD 2048
#define CACHE_LINE 64

struct op_pump {
	op_sampler *sampler;
	GThread *thread;	   /* NULL once it has ended */
	GAsyncQueue *full, *spare; /* of GString; an empty one in @full is the last */
	int ready_fd, stop_fd;
	bool is_hurried, passed_checkpoint; /* atomic */
	/* The rest is the thread's, for as long as it runs. */
	GString *batch;
	unsigned batch_count;
	op_stack_tops tops;
	bool has_news;
	int64_t checkpoint, checkpoint_interval;
	GError *error;
};

/* A real-time thread runs as soon as it wakes.  Without that right, one with a short slice does. */
static void ask_for_prompt_wakeups(void)
{
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t runtime, deadline, period;
	} attr = { 0 };

	if (syscall(SYS_sched_getattr, 0, &attr, sizeof(attr), 0) || attr.policy != SCHED_OTHER ||
	    !sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }))
		return;
	attr.runtime = SHORTEST_SLICE_NS;
	syscall(SYS_sched_setattr, 0, &attr, 0);
}

static GString *take_spare(op_pump *pump)
{
	GString *batch = g_async_queue_try_pop(pump->spare);

	if (batch || pump->batch_count == MOST_BATCHES)
		return batch ? batch : g_async_queue_pop(pump->spare);
	pump->batch_count++;
	return g_string_sized_new(BATCH_SIZE - 1);
}

static void queue_batch(op_pump *pump)
{
	if (pump->batch)
		g_async_queue_push(pump->full, g_steal_pointer(&pump->batch));
}

static void wake_reader(op_pump *pump, int least_batches)
{
	if (g_async_queue_length(pump->full) >= least_batches)
		eventfd_write(pump->ready_fd, 1);
}

static bool keep(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	op_pump *pump = data;
	struct op_record trimmed = *record;

	op_stack_tops_trim(&pump->tops, &trimmed);
	if (pump->batch && pump->batch->len + record->size >= BATCH_SIZE) {
		queue_batch(pump);
		wake_reader(pump, BATCHES_PER_WAKEUP);
	}
	if (!pump->batch)
		pump->batch = take_spare(pump);
	op_record_copy(&trimmed, pump->batch);
	pump->has_news |= record->type != PERF_RECORD_SAMPLE;
	return true;
}

static void tick(op_pump *pump, int64_t now)
{
	bool is_checkpoint = now >= pump->checkpoint;

	if (!is_checkpoint && !pump->has_news &&
	    !__atomic_load_n(&pump->is_hurried, __ATOMIC_RELAXED))
		return;
	queue_batch(pump);
	pump->has_news = false;
	if (is_checkpoint) {
		pump->checkpoint_interval =
			MIN(CHECKPOINT_GROWTH * pump->checkpoint_interval, LONGEST_CHECKPOINT);
		pump->checkpoint = now + pump->checkpoint_interval;
		__atomic_store_n(&pump->passed_checkpoint, true, __ATOMIC_RELEASE);
	}
	wake_reader(pump, is_checkpoint ? 0 : 1);
}

static void *run_pump(void *data)
{
	op_pump *pump = data;
	struct pollfd stop = { .fd = pump->stop_fd, .events = POLLIN };
	int64_t last_tick = op_now(CLOCK_MONOTONIC);
	int wait = FIRST_TICK_MS;

	pump->checkpoint_interval = FIRST_CHECKPOINT;
	pump->checkpoint = last_tick + FIRST_CHECKPOINT;
	ask_for_prompt_wakeups();
	do {
		int64_t now = op_now(CLOCK_MONOTONIC);

		if (now >= last_tick + wait * OP_MILLISECOND) {
			tick(pump, now);
			last_tick = now;
			wait = MIN(2 * wait, LONGEST_TICK_MS);
		}
		op_sampler_wait(pump->sampler, &stop, 1, wait);
	} while (!stop.revents && op_sampler_drain(pump->sampler, keep, pump, &pump->error));
	if (!pump->error)
		op_sampler_stop(pump->sampler, keep, pump, &pump->error);
	queue_batch(pump);
	g_async_queue_push(pump->full, g_string_new(NULL));
	wake_reader(pump, 1);
	return NULL;
}

static void free_batch(void *batch)
{
	g_string_free(batch, true);
}

op_pump *op_pump_start(op_sampler *sampler, GError **error)
{
	op_pump *pump = g_new0(op_pump, 1);

	pump->sampler = sampler;
	pump->full = g_async_queue_new_full(free_batch);
	pump->spare = g_async_queue_new_full(free_batch);
	pump->ready_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	pump->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (pump->ready_fd < 0 || pump->stop_fd < 0)
		op_set_errno_error(error, "cannot make an event descriptor");
	else
		pump->thread = g_thread_try_new("operf-pump", run_pump, pump, error);
	if (!pump->thread)
		g_clear_pointer(&pump, op_pump_free);
	return pump;
}

/* Another thread wrote the batch, and unwinding would wait for memory at each frame. */
static void fetch_ahead(const GString *batch, size_t at, size_t likely_size)
{
	size_t end = MIN(at + MIN(likely_size, FETCHED_AHEAD), batch->len);

	for (; at < end; at += CACHE_LINE)
		__builtin_prefetch(batch->str + at);
}

static bool replay(const op_layout *layout, const GString *batch, op_record_sink *sink, void *data,
		   GError **error)
{
	struct op_record record;

	for (size_t at = 0; at < batch->len; at += record.size) {
		const struct perf_event_header *header = (const void *)(batch->str + at);

		fetch_ahead(batch, at + header->size, header->size);
		if (!op_record_decode(layout, header, header->size, &record, error) ||
		    !sink(&record, data, error))
			return false;
	}
	return true;
}

/* Without a @sink the records are dropped. */
static bool take_batch(op_pump *pump, op_record_sink *sink, void *data, GError **error)
{
	GString *batch = g_async_queue_pop(pump->full);
	bool ok = !sink || replay(op_sampler_layout(pump->sampler), batch, sink, data, error);

	if (!batch->len) {
		g_thread_join(g_steal_pointer(&pump->thread));
		ok = !pump->error;
		if (!ok)
			g_propagate_error(error, g_steal_pointer(&pump->error));
	}
	g_async_queue_push_front(pump->spare, g_string_truncate(batch, 0));
	return ok;
}

void op_pump_free(op_pump *pump)
{
	op_pump_stop(pump, NULL, NULL, NULL);
	g_async_queue_unref(pump->full);
	g_async_queue_unref(pump->spare);
	op_close(&pump->ready_fd);
	op_close(&pump->stop_fd);
	g_free(pump);
}

void op_pump_hurry(op_pump *pump)
{
	__atomic_store_n(&pump->is_hurried, true, __ATOMIC_RELAXED);
}

bool op_pump_wait(op_pump *pump, const struct pollfd *others, size_t count, int timeout)
{
	struct pollfd *all = g_newa(struct pollfd, count + 1);
	eventfd_t batches;

	memcpy(all, others, count * sizeof(*others));
	all[count] = (struct pollfd){ .fd = pump->ready_fd, .events = POLLIN };
	if (poll(all, count + 1, timeout) > 0 && all[count].revents)
		eventfd_read(pump->ready_fd, &batches);
	return __atomic_exchange_n(&pump->passed_checkpoint, false, __ATOMIC_ACQUIRE);
}

bool op_pump_drain(op_pump *pump, op_record_sink *sink, void *data, GError **error)
{
	for (int count = g_async_queue_length(pump->full); count > 0; count--)
		if (!take_batch(pump, sink, data, error))
			return false;
	return true;
}

bool op_pump_stop(op_pump *pump, op_record_sink *sink, void *data, GError **error)
{
	eventfd_write(pump->stop_fd, 1);
	while (pump->thread)
		if (!take_batch(pump, sink, data, error))
			return false;
	return true;
}
