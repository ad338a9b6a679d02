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

/* A sample from the middle of an exec, when the new program is not yet known. */
struct waiting {
	struct op_process *process;
	struct origin origin;
	uint32_t stack;
	uint64_t period, time;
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
	GArray *events; /* the session's id of each event of the layout */
	OP_TABLE(struct known_origin) origins;
	GArray *waiting; /* of struct waiting, oldest first */
	op_frames frames;
};

static uint32_t add_event(op_session *session, const struct op_stream_event *event)
{
	struct op_session_event row = {
		.name = event->name,
		.count = event->attr.sample_period,
		.unit_mask = event->unit_mask,
		.by_frequency = event->attr.freq,
		.cpu_type = event->cpu_type,
		.code = event->code,
		.description = event->description,
		.mask_description = event->mask_description,
		.is_time = op_event_is_clock(&event->attr),
	};

	return op_session_add_event(session, row);
}

/* A stream can announce events as it goes. */
static void add_new_events(op_converter *converter)
{
	for (uint32_t i = converter->events->len; i < converter->layout->events->len; i++) {
		uint32_t id = add_event(converter->session, op_layout_event(converter->layout, i));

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
	converter->tracker = op_tracker_new(session, sources);
	converter->run = op_session_add_run(session, run);
	converter->events = g_array_new(false, false, sizeof(uint32_t));
	converter->waiting = g_array_new(false, false, sizeof(struct waiting));
	op_table_init(&converter->origins, struct known_origin, context);
	add_new_events(converter);
	return converter;
}

void op_converter_free(op_converter *converter)
{
	for (unsigned i = 0; i < converter->waiting->len; i++)
		op_tracker_release(converter->tracker,
				   g_array_index(converter->waiting, struct waiting, i).process);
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
		/* Reports show what follows the last slash, and many a kernel thread's name has
		   one. */
		.app = origin->app ? origin->app : g_strdelimit(stand_in + 1, "/", '_') - 1,
		.name = origin->name,
		.run = converter->run,
		.tgid = origin->pid,
		.tid = origin->tid,
		.is_kernel_thread = !origin->app,
	};

	add_new_events(converter);
	return op_session_add_context(converter->session,
				      g_array_index(converter->events, uint32_t, origin->event),
				      op_session_add_task(converter->session, task), origin->cpu);
}

static void count(op_converter *converter, const struct origin *origin, uint32_t stack,
		  uint64_t period)
{
	struct known_origin key = { *origin, OP_NONE };
	struct known_origin *known = op_table_get(&converter->origins, &key);

	if (known->context == OP_NONE)
		known->context = add_context(converter, origin);
	op_session_count(converter->session, (struct op_count){ known->context, stack, 1, period });
}

/* Counts the waiting samples whose program is known by now, and those from before @given_up. */
static void settle(op_converter *converter, uint64_t given_up)
{
	struct waiting *all = (struct waiting *)converter->waiting->data;
	unsigned kept = 0;

	for (unsigned i = 0; i < converter->waiting->len; i++) {
		struct op_process *process = all[i].process;

		process->is_kernel_thread |= !process->app && all[i].time < given_up;
		if (!process->app && !process->is_kernel_thread) {
			all[kept++] = all[i];
			continue;
		}
		all[i].origin.app = process->app;
		count(converter, &all[i].origin, all[i].stack, all[i].period);
		op_tracker_release(converter->tracker, process);
	}
	g_array_set_size(converter->waiting, kept);
}

static void take_sample(op_converter *converter, const struct op_record *record)
{
	const struct op_thread *thread =
		op_tracker_thread(converter->tracker, record->pid, record->tid);
	struct op_run_totals *totals = &op_converter_run(converter)->totals;
	struct op_process *process = thread->process;
	struct origin origin = {
		process->app, thread->name, record->pid, record->tid, record->event, record->cpu,
	};
	uint32_t stack = OP_NONE;

	if (record->event != OP_NONE)
		op_frames_collect(&converter->frames, converter->tracker, thread, record, totals);
	if (record->event == OP_NONE || !converter->frames.len) {
		totals->unmapped++;
		return;
	}
	for (uint32_t i = converter->frames.len; i-- > 0;)
		stack = op_session_add_stack(converter->session, stack, converter->frames.sites[i]);
	totals->attributed++;
	totals->in_kernel += op_record_in_kernel(record);
	if (process->app || process->is_kernel_thread) {
		count(converter, &origin, stack, record->sample.period);
	} else {
		struct waiting waiting = { op_process_hold(process), origin, stack,
					   record->sample.period, record->time };

		g_array_append_val(converter->waiting, waiting);
	}
}

static void settle_if_due(op_converter *converter, const struct op_record *record)
{
	const struct waiting *all = (const struct waiting *)converter->waiting->data;
	bool overdue = all[0].time + LONGEST_EXEC < record->time;

	if (overdue || (op_record_is_mmap(record) && !op_record_in_kernel(record)))
		settle(converter, overdue ? record->time - LONGEST_EXEC : 0);
}

bool op_converter_take(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	op_converter *converter = data;

	if (record->type == PERF_RECORD_SAMPLE)
		take_sample(converter, record);
	else if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES)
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
	settle(converter, UINT64_MAX);
	op_converter_run(converter)->stopped = stopped;
	op_converter_run(converter)->finished = true;
}
