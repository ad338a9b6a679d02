#include "libop/convert/off_cpu.h"

#include "libop/event/event.h"

uint32_t op_off_cpu_find(const op_layout *layout)
{
	for (uint32_t i = 0; i < layout->events->len; i++) {
		const struct op_stream_event *event = op_layout_event(layout, i);

		if (event->attr.context_switch && !g_strcmp0(event->name, OP_OFF_CPU_NAME))
			return i;
	}
	return OP_NONE;
}

uint64_t op_off_cpu_period(const op_layout *layout)
{
	for (uint32_t i = 0; i < layout->events->len; i++) {
		const struct perf_event_attr *attr = &op_layout_event(layout, i)->attr;

		if (op_event_is_clock(attr) && !attr->freq && attr->sample_period)
			return attr->sample_period;
	}
	return OP_DEFAULT_CLOCK_PERIOD;
}

void op_blocking_begin(struct op_blocking *blocking, const struct op_record *record)
{
	if (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) {
		op_blocking_end(blocking);
		return;
	}
	blocking->since = record->time;
	blocking->cpu = record->cpu;
}

uint64_t op_blocking_ticks(struct op_blocking *blocking, uint64_t time, uint64_t period)
{
	uint64_t passed;

	if (!blocking->since || time <= blocking->since)
		return 0;
	passed = blocking->uncounted + (time - blocking->since);
	blocking->uncounted = passed % period;
	return passed / period;
}
