#include "reporting/formats/export.h"

#include <inttypes.h>
#include <math.h>

#include "libutil/clock.h"

static gboolean same_event(const void *first, const void *second)
{
	const struct op_class *a = first, *b = second;

	return a->event_name == b->event_name && a->count == b->count && a->mask_key == b->mask_key;
}

void op_measures_init(op_measures *measures, const op_profile *profile)
{
	measures->classes = g_ptr_array_new();
	measures->of_class = g_new(uint32_t, profile->classes->len);
	for (unsigned i = 0; i < profile->classes->len; i++) {
		struct op_class *class = op_profile_class(profile, i);

		if (g_ptr_array_find_with_equal_func(measures->classes, class, same_event,
						     &measures->of_class[i]))
			continue;
		measures->of_class[i] = measures->classes->len;
		g_ptr_array_add(measures->classes, class);
	}
}

void op_measures_clear(op_measures *measures)
{
	g_clear_pointer(&measures->classes, g_ptr_array_unref);
	g_free(measures->of_class);
}

char *op_measure_name(const op_measures *measures, unsigned index)
{
	const struct op_class *class = measures->classes->pdata[index];

	for (unsigned i = 0; i < measures->classes->len; i++)
		if (i != index &&
		    ((const struct op_class *)measures->classes->pdata[i])->event_name ==
			    class->event_name)
			return g_strdup_printf("%s:%" PRIu64 ":%u", class->event_name, class->count,
					       class->unit_mask);
	return g_strdup(class->event_name);
}

void op_stack_list_init(op_stack_list *list, const op_profile *profile)
{
	list->tree = op_call_tree_new(profile, OP_TREE_SPLIT);
	list->functions = g_array_new(false, false, sizeof(uint32_t));
	list->frames = g_array_new(false, false, sizeof(uint32_t));
	list->number_of = g_new(uint32_t, profile->functions->len);
	for (uint32_t id = 0; id < profile->functions->len; id++)
		list->number_of[id] = OP_NONE;
	for (uint32_t node = OP_CALL_ROOT + 1; node < list->tree->nodes.len; node++) {
		uint32_t function = list->tree->nodes.rows[node].function;

		if (list->number_of[function] != OP_NONE)
			continue;
		list->number_of[function] = list->functions->len;
		g_array_append_val(list->functions, function);
	}
}

void op_stack_list_clear(op_stack_list *list)
{
	g_clear_pointer(&list->tree, op_call_tree_free);
	g_clear_pointer(&list->functions, g_array_unref);
	g_clear_pointer(&list->frames, g_array_unref);
	g_free(list->number_of);
}

void op_stack_list_write(op_stack_list *list, op_json *json, const char *key, uint32_t node)
{
	const struct op_call_node *nodes = list->tree->nodes.rows;
	uint32_t depth = nodes[node].depth;
	uint32_t *frames = (uint32_t *)g_array_set_size(list->frames, depth)->data;

	for (; node != OP_CALL_ROOT; node = nodes[node].parent)
		frames[nodes[node].depth - 1] = list->number_of[nodes[node].function];
	op_json_open(json, key, '[');
	for (uint32_t i = 0; i < depth; i++)
		op_json_number(json, NULL, frames[i]);
	op_json_close(json, ']');
}

void op_export_id(op_json *json, const char *key, uint32_t id)
{
	if (id == OP_ALL)
		op_json_string(json, key, NULL);
	else
		op_json_number(json, key, id);
}

void op_export_runs(op_json *json, const op_session *session)
{
	op_json_open(json, "runs", '[');
	for (uint32_t i = 0; i < session->runs->len; i++) {
		const struct op_run *run = op_session_run(session, i);

		op_json_open(json, NULL, '{');
		op_json_string(json, "session", run->origin);
		op_json_string(json, "command", run->command);
		op_json_string(json, "host", run->host);
		op_json_real(json, "started", (double)run->started / 1e9);
		op_json_real(json, "seconds",
			     run->finished ?
				     (double)op_time_between(run->started, run->stopped) / 1e9 :
				     NAN);
		op_json_bool(json, "finished", run->finished);
		op_json_number(json, "attributed", run->totals.attributed);
		op_json_number(json, "unmapped", run->totals.unmapped);
		op_json_number(json, "lost", run->totals.lost);
		op_json_number(json, "throttles", run->totals.throttles);
		op_json_close(json, '}');
	}
	op_json_close(json, ']');
}
