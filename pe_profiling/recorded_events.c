#include "pe_profiling/recorded_events.h"

#include "libop/event/arch.h"
#include "libop/event/event_table.h"
#include "libop/event/generic.h"
#include "libutil/error.h"

#define LARGEST_PLAIN_MASK 0xff

static void take_if_same(const char *name, const char *alias G_GNUC_UNUSED, const char *description,
			 void *data)
{
	struct op_stream_event *event = data;
	struct op_generic_event generic;

	if (event->description || !op_generic_find(name, &generic) ||
	    generic.config != event->attr.config)
		return;
	event->description = g_strdup(description);
	if (!event->name)
		event->name = g_strdup(name);
}

void op_recorded_event_complete(struct op_stream_event *event)
{
	if (event->mask_description)
		return;
	op_generic_list(event->attr.type, take_if_same, event);
	if (!event->description)
		event->description = g_strdup_printf("type %u, config %#llx", event->attr.type,
						     event->attr.config);
	if (!event->name && event->attr.type == PERF_TYPE_RAW)
		event->name = g_strdup_printf("r%llx", event->attr.config);
	if (!event->name)
		event->name = g_strdup_printf("type%u-%#llx", event->attr.type, event->attr.config);
	event->mask_description = g_strdup("No unit mask");
	event->cpu_type = OP_CPU_TIMER;
}

static bool encodes_as(const struct op_table_event *line, const char *mask, uint64_t config,
		       uint32_t *resolved)
{
	return op_unit_mask_resolve(line, mask, resolved, NULL) &&
	       op_arch_raw_config(line->code, *resolved) == config;
}

/* Tries the default mask, the named ones, and the number that the config holds. */
static bool find_mask(const struct op_table_event *line, uint64_t config, uint32_t *resolved)
{
	g_autofree char *number =
		g_strdup_printf("%u", (unsigned)(config >> 8 & LARGEST_PLAIN_MASK));

	if (encodes_as(line, NULL, config, resolved))
		return true;
	for (unsigned i = 0; i < line->mask->entries->len; i++)
		if (encodes_as(line,
			       g_array_index(line->mask->entries, struct op_mask_entry, i).name,
			       config, resolved))
			return true;
	return encodes_as(line, number, config, resolved);
}

bool op_recorded_event_look_up(struct op_stream_event *event, const struct op_cpu_type *type,
			       GError **error)
{
	g_autoptr(op_event_table) table = NULL;

	if (event->attr.type != PERF_TYPE_RAW)
		return true;
	table = op_event_table_load(type->directory, error);
	for (unsigned i = 0; table && i < table->events->len; i++) {
		const struct op_table_event *line =
			&g_array_index(table->events, struct op_table_event, i);

		if (!find_mask(line, event->attr.config, &event->unit_mask))
			continue;
		event->name = g_strdup(line->name);
		event->description = g_strdup(line->description);
		event->mask_description =
			g_strdup(op_unit_mask_describe(line->mask, event->unit_mask));
		event->cpu_type = type->number;
		event->code = line->code;
		return true;
	}
	return table &&
	       op_fail(error, OP_ERROR_NOT_FOUND,
		       "CPU type %s has no event %#llx. Give the type that it was recorded "
		       "on with --cpu-type; `ophelp -r` there names it.",
		       type->directory, event->attr.config);
}
