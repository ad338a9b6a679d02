#include "libop/convert/untimed.h"

#include "libop/record/order.h"

#define HELD_MEMORY (8 << 20)

struct untimed {
	op_tracker *tracker;
	op_order *held; /* forks, then samples */
	op_record_sink *sink;
	void *data;
};

static struct op_process *process_of(const struct untimed *untimed, uint32_t pid, uint32_t tid)
{
	return op_tracker_thread(untimed->tracker, pid, tid)->process;
}

static bool is_early(const struct untimed *untimed, const struct op_record *record)
{
	const struct op_thread *thread;

	if (record->type == PERF_RECORD_FORK)
		return !process_of(untimed, record->parent.pid, record->parent.tid)->app;
	if (record->type != PERF_RECORD_SAMPLE)
		return false;
	thread = op_tracker_thread(untimed->tracker, record->pid, record->tid);
	if (record->tid != record->pid && !*thread->name)
		return true; /* its fork is yet to come */
	return op_record_in_kernel(record) ?
		       !thread->process->app :
		       !op_address_space_find(&thread->process->space, record->sample.ip);
}

/* The child has a program of its own already, which the parent's must not replace. */
static bool is_late(const struct untimed *untimed, const struct op_record *record)
{
	return record->type == PERF_RECORD_FORK && record->pid != record->parent.pid &&
	       process_of(untimed, record->pid, record->tid)->app;
}

static bool pass_on(const struct op_record *record, void *data, GError **error)
{
	const struct untimed *untimed = data;

	return is_late(untimed, record) || untimed->sink(record, untimed->data, error);
}

static bool take(const struct op_record *record, void *data, GError **error)
{
	const struct untimed *untimed = data;

	if (!is_early(untimed, record))
		return pass_on(record, data, error);
	return op_order_add(untimed->held, record, record->type == PERF_RECORD_SAMPLE, error);
}

bool op_untimed_replay(op_recording *recording, op_tracker *tracker, op_record_sink *sink,
		       void *data, GError **error)
{
	g_autoptr(op_order) held = op_order_new(recording->layout, HELD_MEMORY);
	struct untimed untimed = { tracker, held, sink, data };

	return op_recording_replay(recording, take, &untimed, error) &&
	       op_order_release(held, UINT64_MAX, pass_on, &untimed, error);
}
