/* The sideband of a trace: which record comes when, and which task each trace is of. */
#include "libop/convert/intel_pt.h"

#define UPPER_HALF (UINT64_C(1) << 63)

struct op_itrace {
	op_recording *recording;
	struct op_pt_setting setting;
	op_traces *traces;
	op_pt_decoder *decoders;
	unsigned count;
};
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_itrace, op_itrace_free)

static uint32_t add_event(op_layout *layout, bool timed)
{
	struct op_stream_event event = {
		.attr = { .type = PERF_TYPE_HARDWARE,
			  .config = PERF_COUNT_HW_INSTRUCTIONS,
			  .sample_period = 1,
			  .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID |
					 (timed ? PERF_SAMPLE_TIME : 0) },
	};

	return op_layout_add_event(layout, &event);
}

static uint64_t usual_kernel_start(const struct op_recorded_kernel *kernel)
{
	return kernel->start && kernel->start <= UINT32_MAX ? kernel->start : UPPER_HALF;
}

op_itrace *op_itrace_new(op_recording *recording, const struct op_itrace_options *options,
			 GError **error)
{
	g_autoptr(op_itrace) itrace = g_new0(op_itrace, 1);
	struct op_pt_setting *setting = &itrace->setting;

	itrace->recording = recording;
	if (op_traced_code_init(&setting->code, options->kcore, recording->kernel.start, error) &&
	    op_pt_setting_read(setting, recording, error))
		itrace->traces = op_traces_load(recording, setting->are_snapshots, error);
	if (!itrace->traces)
		return NULL;
	setting->tsc_offset = options->tsc_offset;
	setting->kernel_start = options->kernel_start ? options->kernel_start :
							usual_kernel_start(&recording->kernel);
	setting->bytes = g_mapped_file_get_contents(itrace->traces->bytes);
	setting->event = add_event(recording->layout, setting->tsc.multiplier);
	itrace->count = itrace->traces->all->len;
	itrace->decoders = g_new(op_pt_decoder, itrace->count);
	for (unsigned i = 0; i < itrace->count; i++)
		op_pt_decoder_init(&itrace->decoders[i], setting,
				   &g_array_index(itrace->traces->all, struct op_trace, i));
	return g_steal_pointer(&itrace);
}

void op_itrace_free(op_itrace *itrace)
{
	for (unsigned i = 0; i < itrace->count; i++)
		op_pt_decoder_clear(&itrace->decoders[i]);
	g_free(itrace->decoders);
	g_clear_pointer(&itrace->traces, op_traces_free);
	op_traced_code_clear(&itrace->setting.code);
	g_free(itrace);
}

/* Takes all traces up to @limit, always going on with the one that is furthest behind. */
static bool run_until(op_itrace *itrace, uint64_t limit, GError **error)
{
	for (;;) {
		op_pt_decoder *last = NULL;
		uint64_t next = UINT64_MAX;

		for (unsigned i = 0; i < itrace->count; i++) {
			op_pt_decoder *at = &itrace->decoders[i];

			if (last)
				next = MIN(next, MAX(at->position, last->position));
			if (!last || at->position < last->position)
				last = at;
		}
		if (!last || last->position >= limit)
			return true;
		if (!op_pt_decoder_run(last, next < limit ? next + 1 : limit, error))
			return false;
	}
}

static bool concerns(const op_pt_decoder *decoder, const struct op_record *record)
{
	const struct op_trace *trace = decoder->trace;

	return trace->cpu == OP_NONE ? trace->tid == record->tid : trace->cpu == record->cpu;
}

/* Which task runs on after @record.  False if it does not say. */
static bool find_task(const struct op_record *record, bool follows_thread, struct op_task_id *task)
{
	bool leaves = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
	struct op_cursor body = record->body;

	*task = (struct op_task_id){ record->pid, record->tid };
	if (record->type == PERF_RECORD_ITRACE_START ||
	    (record->type == PERF_RECORD_SWITCH_CPU_WIDE && leaves && !follows_thread)) {
		task->pid = op_cursor_u32(&body);
		task->tid = op_cursor_u32(&body);
		return !body.overrun;
	}
	return follows_thread || record->type == PERF_RECORD_SWITCH_CPU_WIDE ||
	       (record->type == PERF_RECORD_SWITCH && !leaves);
}

/* Without time stamps, a trace is placed by the records that say how much of it is written. */
static bool catch_up(op_pt_decoder *decoder, const struct op_record *record, GError **error)
{
	struct op_cursor body = record->body;
	uint64_t end;

	if (record->type == PERF_RECORD_EXIT && decoder->trace->cpu == OP_NONE)
		return op_pt_decoder_run(decoder, UINT64_MAX, error);
	if (record->type != PERF_RECORD_AUX)
		return true;
	end = op_cursor_u64(&body);
	end += op_cursor_u64(&body);
	op_pt_decoder_switch(decoder, (struct op_task_id){ record->pid, record->tid });
	return op_pt_decoder_run(decoder, end + 1, error);
}

static bool was_cut_off(const struct op_record *aux)
{
	struct op_cursor body = aux->body;

	op_cursor_take(&body, 2 * sizeof(uint64_t));
	return op_cursor_u64(&body) & PERF_AUX_FLAG_TRUNCATED;
}

static bool take(const struct op_record *record, void *data, GError **error)
{
	op_itrace *itrace = data;
	struct op_pt_setting *setting = &itrace->setting;
	bool timed = setting->tsc.multiplier;

	if (timed && !run_until(itrace, record->time, error))
		return false;
	for (unsigned i = 0; i < itrace->count; i++) {
		op_pt_decoder *at = &itrace->decoders[i];
		struct op_task_id task;

		if (!concerns(at, record))
			continue;
		if (find_task(record, at->trace->cpu == OP_NONE, &task))
			op_pt_decoder_switch(at, task);
		if (!timed && !catch_up(at, record, error))
			return false;
	}
	if (record->type == PERF_RECORD_TEXT_POKE)
		op_traced_code_poke(&setting->code, record->body);
	setting->gaps.lost_data += record->type == PERF_RECORD_AUX && was_cut_off(record);
	return setting->sink(record, setting->data, error);
}

bool op_itrace_replay(op_itrace *itrace, op_tracker *tracker, op_record_sink *sink, void *data,
		      GError **error)
{
	itrace->setting.code.tracker = tracker;
	itrace->setting.sink = sink;
	itrace->setting.data = data;
	return op_recording_replay(itrace->recording, take, itrace, error) &&
	       run_until(itrace, UINT64_MAX, error);
}

struct op_itrace_gaps op_itrace_gaps(const op_itrace *itrace)
{
	return itrace->setting.gaps;
}
