#include "libop/convert/converter.h"

#include "libop/convert/frames.h"
#include "libop/event/event.h"
#include "libutil/clock.h"

/* A task that has mapped no program by then is taken for a kernel thread. */
#define LONGEST_EXEC (500 * OP_MILLISECOND)

/* Who took a sample, and of what.  Its strings are interned, and it has no padding. */
struct origin {
	const char *app, *name;
	uint32_t pid, tid, event, cpu;
};

/* One to be counted.  In the middle of an exec it waits until the new program is known. */
struct sample {
	struct op_process *process;
	struct origin origin;
	uint32_t stack;
	uint64_t samples, period, time;
};

struct known_origin {
	struct origin origin;
	uint32_t context;
};

struct op_converter {
	op_session *session;
	const op_layout *layout;
	op_tracker *tracker;
	uint32_t run;
	GArray *events;	  /* the session's id of each event of the layout, or OP_NONE */
	uint32_t off_cpu; /* that event of the layout, or OP_NONE */
	uint64_t off_cpu_period;
	int64_t clock_origin;
	OP_TABLE(struct known_origin) origins;
	struct known_origin last_origin;
	GArray *waiting; /* of struct sample, oldest first */
	op_frames frames;
};

static uint32_t add_event(const op_converter *converter, uint32_t index)
{
	const struct op_stream_event *event = op_layout_event(converter->layout, index);
	bool is_off_cpu = index == converter->off_cpu;
	struct op_session_event row = {
		.name = event->name,
		.count = is_off_cpu ? converter->off_cpu_period : event->attr.sample_period,
		.unit_mask = event->unit_mask,
		.by_frequency = event->attr.freq,
		.cpu_type = event->cpu_type,
		.code = event->code,
		.description = event->description,
		.mask_description = event->mask_description,
		.is_time = is_off_cpu || op_event_is_clock(&event->attr),
	};

	return op_session_add_event(converter->session, row);
}

/* A stream can announce events as it goes. */
static void add_new_events(op_converter *converter)
{
	for (uint32_t i = converter->events->len; i < converter->layout->events->len; i++) {
		bool is_dummy = op_attr_is_dummy(&op_layout_event(converter->layout, i)->attr);
		uint32_t id =
			is_dummy && i != converter->off_cpu ? OP_NONE : add_event(converter, i);

		g_array_append_val(converter->events, id);
	}
}

op_converter *op_converter_new(op_session *session, const op_layout *layout,
			       const struct op_recording_info *info,
			       const struct op_code_sources *sources)
{
	op_converter *converter = g_new0(op_converter, 1);
	struct op_run run = {
		.command = info->command,
		.host = info->host,
		.kernel_release = info->kernel_release,
		.started = info->started,
		.cpu_type = info->cpu_type,
		.mhz = info->mhz,
		.separate_thread = info->separate_thread,
		.separate_cpu = info->separate_cpu,
	};

	converter->session = session;
	converter->layout = layout;
	converter->off_cpu = op_off_cpu_find(layout);
	converter->off_cpu_period = op_off_cpu_period(layout);
	converter->clock_origin = info->clock_origin;
	converter->tracker = op_tracker_new(session, sources);
	converter->run = op_session_add_run(session, run);
	converter->events = g_array_new(false, false, sizeof(uint32_t));
	converter->waiting = g_array_new(false, false, sizeof(struct sample));
	op_table_init(&converter->origins, struct known_origin, context);
	converter->last_origin.context = OP_NONE;
	add_new_events(converter);
	return converter;
}

void op_converter_free(op_converter *converter)
{
	for (unsigned i = 0; i < converter->waiting->len; i++)
		op_tracker_release(converter->tracker,
				   g_array_index(converter->waiting, struct sample, i).process);
	g_array_unref(converter->waiting);
	g_array_unref(converter->events);
	op_table_clear(&converter->origins.base);
	op_frames_clear(&converter->frames);
	op_tracker_free(converter->tracker);
	g_free(converter);
}

op_tracker *op_converter_tracker(const op_converter *converter)
{
	return converter->tracker;
}

struct op_run *op_converter_run(const op_converter *converter)
{
	return op_session_run(converter->session, converter->run);
}

static uint32_t add_context(op_converter *converter, const struct origin *origin)
{
	g_autofree char *stand_in =
		origin->app ? NULL :
			      g_strconcat("/", *origin->name ? origin->name : "unknown", NULL);
	struct op_task task = {
		/* Reports show a base name, and many kernel threads' names have a slash. */
		.app = origin->app ? origin->app : g_strdelimit(stand_in + 1, "/", '_') - 1,
		.name = origin->name,
		.run = converter->run,
		.tgid = origin->pid,
		.tid = origin->tid,
		.is_kernel_thread = !origin->app,
	};

	return op_session_add_context(converter->session, add_event(converter, origin->event),
				      op_session_add_task(converter->session, task), origin->cpu);
}

static void count(op_converter *converter, const struct origin *origin, uint32_t stack,
		  uint64_t samples, uint64_t period)
{
	struct known_origin key = { *origin, OP_NONE };
	struct known_origin *known = &converter->last_origin;

	/* Samples come in runs from one thread. */
	if (known->context == OP_NONE || memcmp(&known->origin, origin, sizeof(*origin)) != 0) {
		struct known_origin *row = op_table_get(&converter->origins, &key);

		if (row->context == OP_NONE)
			row->context = add_context(converter, origin);
		*known = *row;
	}
	op_session_count(converter->session,
			 (struct op_count){ known->context, stack, samples, period });
}

/* Counts the waiting samples whose program is known by now, and those from before @given_up. */
static void settle(op_converter *converter, uint64_t given_up)
{
	struct sample *all = (struct sample *)converter->waiting->data;
	unsigned kept = 0;

	for (unsigned i = 0; i < converter->waiting->len; i++) {
		struct op_process *process = all[i].process;

		process->is_kernel_thread |= !process->app && all[i].time < given_up;
		if (!process->app && !process->is_kernel_thread) {
			all[kept++] = all[i];
			continue;
		}
		all[i].origin.app = process->app;
		count(converter, &all[i].origin, all[i].stack, all[i].samples, all[i].period);
		op_tracker_release(converter->tracker, process);
	}
	g_array_set_size(converter->waiting, kept);
}

/* Fills in who @thread is, and counts @sample as soon as its program is known. */
static void attribute(op_converter *converter, const struct op_thread *thread, struct sample sample,
		      enum op_stack_end end)
{
	struct op_run_totals *totals = &op_converter_run(converter)->totals;
	struct op_process *process = thread->process;

	sample.origin.app = process->app;
	sample.origin.name = thread->name;
	/* In its last moments a task has no id; the kernel gives -1, which would mean all. */
	sample.origin.pid = process->pid == OP_ALL ? 0 : process->pid;
	sample.origin.tid = thread->tid == OP_ALL ? 0 : thread->tid;
	totals->attributed += sample.samples;
	totals->stack_ends[end] += sample.samples;
	if (process->app || process->is_kernel_thread) {
		count(converter, &sample.origin, sample.stack, sample.samples, sample.period);
	} else {
		sample.process = op_process_hold(process);
		g_array_append_val(converter->waiting, sample);
	}
}

/* OP_NONE if the sample is in no mapping. */
static uint32_t find_stack(op_converter *converter, const struct op_thread *thread,
			   const struct op_record *record)
{
	if (record->event == OP_NONE)
		return OP_NONE;
	op_frames_collect(&converter->frames, converter->tracker, thread, record,
			  &op_converter_run(converter)->totals);
	return op_frames_add_stack(&converter->frames, converter->session);
}

static void take_sample(op_converter *converter, const struct op_record *record)
{
	struct op_thread *thread = op_tracker_thread(converter->tracker, record->pid, record->tid);
	struct op_run_totals *totals = &op_converter_run(converter)->totals;
	struct sample sample = {
		.origin = { .event = record->event, .cpu = record->cpu },
		.stack = find_stack(converter, thread, record),
		.samples = 1,
		.period = record->sample.period,
		.time = record->time,
	};

	/* It runs, even if the record that said so was lost. */
	op_blocking_end(&thread->blocking);
	if (record->event != OP_NONE && record->event == converter->off_cpu) {
		thread->blocking.has_stack = sample.stack != OP_NONE;
		thread->blocking.stack = sample.stack;
		thread->blocking.stack_end = converter->frames.end;
	} else if (sample.stack == OP_NONE) {
		totals->unmapped++;
	} else {
		totals->in_kernel += op_record_in_kernel(record);
		attribute(converter, thread, sample, converter->frames.end);
	}
}

static void count_blocked(op_converter *converter, struct op_thread *thread, uint64_t until)
{
	struct op_blocking *blocking = &thread->blocking;
	uint64_t ticks = op_blocking_ticks(blocking, until, converter->off_cpu_period);
	struct sample sample = {
		.origin = { .event = converter->off_cpu, .cpu = blocking->cpu },
		.stack = blocking->stack,
		.samples = ticks,
		.period = ticks * converter->off_cpu_period,
		.time = until,
	};

	if (ticks && !blocking->has_stack)
		sample.stack = op_session_add_stack(
			converter->session, OP_NONE,
			op_session_add_marker(converter->session, OP_BLOCKED_MARKER));
	if (ticks)
		attribute(converter, thread, sample, blocking->stack_end);
	op_blocking_end(blocking);
}

static void take_switch(op_converter *converter, const struct op_record *record)
{
	struct op_thread *thread;

	/* An idle CPU waits for nothing, and neither does a thread that has ended. */
	if (converter->off_cpu == OP_NONE || !record->tid || record->tid == OP_NONE)
		return;
	thread = op_tracker_thread(converter->tracker, record->pid, record->tid);
	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
		count_blocked(converter, thread, record->time);
	else if (!thread->exit_time)
		op_blocking_begin(&thread->blocking, record);
}

static void settle_if_due(op_converter *converter, const struct op_record *record)
{
	const struct sample *all = (const struct sample *)converter->waiting->data;
	bool overdue = all[0].time + LONGEST_EXEC < record->time;

	if (overdue || (op_record_is_mmap(record) && !op_record_in_kernel(record)))
		settle(converter, overdue ? record->time - LONGEST_EXEC : 0);
}

bool op_converter_take(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	op_converter *converter = data;

	op_tracker_set_time(converter->tracker, record->time);
	add_new_events(converter);
	if (record->type == PERF_RECORD_SAMPLE)
		take_sample(converter, record);
	else if (record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE)
		take_switch(converter, record);
	else if ((record->type == PERF_RECORD_LOST && !op_record_loses_tasks(record)) ||
		 record->type == PERF_RECORD_LOST_SAMPLES)
		op_converter_run(converter)->totals.lost += record->lost;
	else if (record->type == PERF_RECORD_THROTTLE)
		op_converter_run(converter)->totals.throttles++;
	else
		op_tracker_follow(converter->tracker, record);
	if (converter->waiting->len)
		settle_if_due(converter, record);
	return true;
}

void op_converter_finish(op_converter *converter, int64_t stopped)
{
	g_autoptr(GList) threads = op_tracker_threads(converter->tracker);

	for (const GList *each = threads; each && stopped > converter->clock_origin;
	     each = each->next)
		count_blocked(converter, each->data,
			      op_time_between(converter->clock_origin, stopped));
	settle(converter, UINT64_MAX);
	op_tracker_finish(converter->tracker);
	op_converter_run(converter)->stopped = stopped;
	op_converter_run(converter)->finished = true;
}
