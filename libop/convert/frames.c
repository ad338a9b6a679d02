#include "libop/convert/frames.h"

static inline void push(op_frames *frames, uint32_t site)
{
	if (frames->len == frames->capacity) {
		frames->capacity = MAX(2 * frames->capacity, 256);
		frames->sites = g_renew(uint32_t, frames->sites, frames->capacity);
	}
	frames->sites[frames->len++] = site;
}

static void add_callchain(op_frames *frames, op_tracker *tracker, struct op_process *process,
			  const struct op_record *record, struct op_run_totals *totals)
{
	struct op_cursor chain = record->sample.callchain;
	uint64_t context = op_record_in_kernel(record) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
	/* Each context begins with the address where it was interrupted. */
	bool is_return = false, is_first = true;

	while (op_cursor_left(&chain)) {
		uint64_t address = op_cursor_u64(&chain);
		uint32_t site = OP_NONE;

		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			context = address;
			is_return = false;
			continue;
		}
		if (!is_first || address != record->sample.ip) {
			if (context == (uint64_t)PERF_CONTEXT_USER)
				site = op_tracker_site(tracker, process, address, is_return);
			else if (context == (uint64_t)PERF_CONTEXT_KERNEL && address)
				site = op_tracker_site(tracker, NULL, address, is_return);
			if (site == OP_NONE)
				totals->unmapped_frames++;
			else
				push(frames, site);
		}
		is_first = false;
		is_return = true;
	}
}

void op_frames_collect(op_frames *frames, op_tracker *tracker, const struct op_thread *thread,
		       const struct op_record *sample, struct op_run_totals *totals)
{
	unsigned mode = sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	uint32_t site = OP_NONE;

	frames->len = 0;
	if (mode == PERF_RECORD_MISC_KERNEL)
		site = op_tracker_site(tracker, NULL, sample->sample.ip, false);
	else if (mode == PERF_RECORD_MISC_USER)
		site = op_tracker_site(tracker, thread->process, sample->sample.ip, false);
	if (site == OP_NONE)
		return;
	push(frames, site);
	add_callchain(frames, tracker, thread->process, sample, totals);
}

void op_frames_clear(op_frames *frames)
{
	g_free(frames->sites);
	*frames = (op_frames){ 0 };
}
