#include "pe_profiling/intake/recorded_events.h"

#include "libop/event/catalog.h"
#include "libop/event/generic.h"
#include "libutil/error.h"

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
	if (event->attr.type == PERF_TYPE_TRACEPOINT)
		event->description = g_strdup("Tracepoint");
	if (!event->description)
		event->description = g_strdup_printf("type %u, config %#llx", event->attr.type,
						     event->attr.config);
	if (!event->name && event->attr.type == PERF_TYPE_RAW)
		event->name = g_strdup_printf("r%llx", event->attr.config);
	if (!event->name)
		event->name = g_strdup_printf("type%u-%#llx", event->attr.type, event->attr.config);
	event->mask_description = g_strdup(OP_NO_UNIT_MASK);
	event->cpu_type = OP_CPU_TIMER;
}

bool op_recorded_event_look_up(struct op_stream_event *event, const struct op_cpu_type *type,
			       GError **error)
{
	g_autoptr(op_catalog) catalog = op_catalog_new_for_type(type->directory);
	struct op_catalog_match match;

	if (event->attr.type != PERF_TYPE_RAW)
		return true;
	if (!op_catalog_load(catalog, error))
		return false;
	if (!op_catalog_decode(catalog, event->attr.config, &match))
		return op_fail(error, OP_ERROR_NOT_FOUND,
			       "CPU type %s has no event %#llx. Give the type that it was recorded "
			       "on with --cpu-type; `ophelp -r` there names it.",
			       type->directory, event->attr.config);
	event->name = g_strdup(match.name);
	event->description = g_strdup(match.description);
	event->mask_description = g_strdup(match.mask_description);
	event->unit_mask = match.unit_mask;
	event->cpu_type = match.cpu_type;
	event->code = match.code;
	return true;
}
