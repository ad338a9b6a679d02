#include "libop/event/event.h"

#include <inttypes.h>

#include "libop/event/cpu_type.h"
#include "libop/event/event_table.h"
#include "libutil/text.h"

static void free_encoding(void *data)
{
	struct op_encoding *encoding = data;

	g_clear_pointer(&encoding->cpus, g_array_unref);
	g_free(encoding->pmu);
	g_free(encoding);
}

struct op_event *op_event_new(void)
{
	struct op_event *event = g_new0(struct op_event, 1);

	event->cpu_type = OP_CPU_TIMER;
	event->kernel = event->user = true;
	event->encodings = g_ptr_array_new_with_free_func(free_encoding);
	return event;
}

void op_event_free(struct op_event *event)
{
	g_free(event->name);
	g_free(event->description);
	g_free(event->mask_description);
	g_free(event->given_mask);
	g_free(event->given_modes);
	g_free(event->format);
	g_free(event->unit);
	g_ptr_array_unref(event->encodings);
	g_free(event);
}

void op_event_describe(struct op_event *event, const char *name, const char *description,
		       const char *mask_description)
{
	g_free(event->name);
	g_free(event->description);
	g_free(event->mask_description);
	event->name = g_strdup(name);
	event->description = g_strdup(description);
	event->mask_description = g_strdup(mask_description ? mask_description : OP_NO_UNIT_MASK);
}

struct op_encoding *op_event_add_encoding(struct op_event *event, const char *pmu, uint32_t type,
					  uint64_t config)
{
	struct op_encoding encoding = { .pmu = g_strdup(pmu), .type = type, .config = { config } };

	g_ptr_array_add(event->encodings, g_memdup2(&encoding, sizeof(encoding)));
	return op_event_encoding(event, event->encodings->len - 1);
}

bool op_encoding_is_on_cpu(const struct op_encoding *encoding, int cpu)
{
	return !encoding->cpus || op_has_number(encoding->cpus, cpu);
}

char *op_encoding_text(const struct op_encoding *encoding)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "pmu=%s type=%u config=0x%" PRIx64, encoding->pmu, encoding->type,
			encoding->config[0]);
	for (int word = 1; word < OP_CONFIG_WORDS; word++)
		if (word < 3 || encoding->config[word])
			g_string_append_printf(text, " config%d=0x%" PRIx64, word,
					       encoding->config[word]);
	return g_string_free(text, false);
}

static bool same_encoding(const struct op_encoding *a, const struct op_encoding *b)
{
	return !strcmp(a->pmu, b->pmu) && a->type == b->type && a->precise == b->precise &&
	       !memcmp(a->config, b->config, sizeof(a->config));
}

static bool same_event(const struct op_event *a, const struct op_event *b)
{
	bool equal = !g_ascii_strcasecmp(a->name, b->name) && a->period == b->period &&
		     a->kernel == b->kernel && a->user == b->user &&
		     a->encodings->len == b->encodings->len;

	for (unsigned i = 0; equal && i < a->encodings->len; i++)
		equal = same_encoding(op_event_encoding(a, i), op_event_encoding(b, i));
	return equal;
}

void op_events_drop_repeats(GPtrArray *events)
{
	for (unsigned i = events->len; i-- > 0;) {
		unsigned earlier = 0;

		while (earlier < i && !same_event(events->pdata[earlier], events->pdata[i]))
			earlier++;
		if (earlier < i)
			g_ptr_array_remove_index(events, i);
	}
}

struct perf_event_attr op_event_attr(const struct op_event *event,
				     const struct op_encoding *encoding)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = encoding->type,
		.config = encoding->config[0],
		.config1 = encoding->config[1],
		.config2 = encoding->config[2],
		.sample_period = event->period,
		.precise_ip = encoding->precise,
		.exclude_kernel = !event->kernel,
		.exclude_hv = !event->kernel,
		.exclude_user = !event->user,
	};
}

char *op_event_label(const struct op_event *event)
{
	GString *label = g_string_new(event->name);

	if (event->given_mask && !strchr(event->name, ':'))
		g_string_append_printf(label, ":%s", event->given_mask);
	if (event->given_modes)
		g_string_append_printf(label, ":%s", event->given_modes);
	return g_string_free(label, false);
}

bool op_event_is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

void op_event_become_clock(struct op_event *event, uint64_t period)
{
	op_event_describe(event, "cpu-clock", OP_CLOCK_DESCRIPTION, NULL);
	g_clear_pointer(&event->given_mask, g_free);
	event->unit_mask = event->code = 0;
	event->cpu_type = OP_CPU_TIMER;
	event->counts_cycles = false;
	event->period = period;
	g_ptr_array_set_size(event->encodings, 0);
	op_event_add_encoding(event, "software", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}
