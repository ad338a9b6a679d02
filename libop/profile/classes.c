/* Sorts the selected samples into classes, the groups of columns of a report. */
#include <inttypes.h>
#include <stdio.h>

#include "libop/profile/private.h"
#include "libutil/error.h"
#include "libutil/sort.h"

#define MOST_VALUES_LISTED 8

static struct op_class class_of_context(const op_profile *profile, uint32_t id)
{
	const op_session *session = profile->session;
	const struct op_context *context = &session->contexts.rows[id];
	const struct op_session_event *event =
		&session->events.rows[profile->event_of[context->event]];
	const struct op_task *task = &session->tasks.rows[context->task];
	const struct op_run *run = op_session_run(session, task->run);
	unsigned merge = profile->options.merge;

	if (!run->separate_thread || merge & OP_MERGE_TGID)
		merge |= OP_MERGE_TGID | OP_MERGE_TID;
	return (struct op_class){
		.event_name = event->name,
		.count = event->count,
		.mask_key = merge & OP_MERGE_UNIT_MASK ? OP_ALL : event->unit_mask,
		.tgid = merge & OP_MERGE_TGID ? OP_ALL : task->tgid,
		.tid = merge & OP_MERGE_TID ? OP_ALL : task->tid,
		.cpu = merge & OP_MERGE_CPU || !run->separate_cpu ? OP_ALL : context->cpu,
		.unit_mask = event->unit_mask,
		.event = profile->event_of[context->event],
		.run = task->run,
	};
}

static int compare_as_text(uint64_t a, uint64_t b)
{
	char first[24], second[24];

	snprintf(first, sizeof(first), "%" PRIu64, a);
	snprintf(second, sizeof(second), "%" PRIu64, b);
	return strcmp(first, second);
}

static int compare_classes(const void *first, const void *second, void *by_task_first)
{
	const struct op_class *a = first, *b = second;

	if (a->cpu != b->cpu && !*(bool *)by_task_first)
		return OP_COMPARE(a->cpu, b->cpu);
	if (a->tgid != b->tgid)
		return OP_COMPARE(a->tgid, b->tgid);
	if (a->tid != b->tid)
		return OP_COMPARE(a->tid, b->tid);
	if (a->mask_key != b->mask_key)
		return OP_COMPARE(a->mask_key, b->mask_key);
	if (a->event_name != b->event_name)
		return strcmp(a->event_name, b->event_name);
	return a->count != b->count ? compare_as_text(a->count, b->count) :
				      OP_COMPARE(a->cpu, b->cpu);
}

static unsigned find_axes(const op_profile *profile)
{
	const struct op_class *first = op_profile_class(profile, 0);
	bool single_threaded = true;
	unsigned axes = 0;

	for (unsigned i = 0; i < profile->classes->len; i++) {
		const struct op_class *class = op_profile_class(profile, i);

		if (class->event_name != first->event_name || class->count != first->count ||
		    class->mask_key != first->mask_key)
			axes |= OP_AXIS_EVENT;
		axes |= class->tgid != first->tgid ? OP_AXIS_TGID : 0;
		axes |= class->tid != first->tid ? OP_AXIS_TID : 0;
		axes |= class->cpu != first->cpu ? OP_AXIS_CPU : 0;
		single_threaded &= class->tgid == class->tid;
	}
	return single_threaded ? axes & ~OP_AXIS_TGID : axes;
}

void op_profile_classify(op_profile *profile)
{
	uint32_t contexts = profile->session->contexts.len;
	g_autofree uint32_t *columns = NULL;
	OP_TABLE(struct op_class) found;

	op_table_init(&found, struct op_class, unit_mask);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		struct op_class key = class_of_context(profile, selected->context), *class;

		key.app = selected->app;
		class = op_table_get(&found, &key);
		class->unit_mask |= key.unit_mask;
		class->app = class->app == key.app ? key.app : NULL;
	}
	g_array_append_vals(profile->classes, found.rows, found.len);
	g_array_sort_with_data(profile->classes, compare_classes, &profile->options.by_task_first);
	columns = g_new(uint32_t, found.len);
	for (uint32_t i = 0; i < found.len; i++)
		columns[op_table_find(&found, op_profile_class(profile, i))] = i;
	profile->class_of = g_new(uint32_t, contexts);
	for (uint32_t i = 0; i < contexts; i++) {
		struct op_class key = class_of_context(profile, i);
		uint32_t id = op_profile_selects_context(profile, i) ? op_table_find(&found, &key) :
								       OP_NONE;

		profile->class_of[i] = id == OP_NONE ? OP_NONE : columns[id];
	}
	for (unsigned i = 0; i < profile->selected->len; i++)
		op_profile_selected(profile, i)->class =
			profile->class_of[op_profile_selected(profile, i)->context];
	profile->axes = find_axes(profile);
	op_table_clear(&found.base);
}

static const char *axis_name(unsigned axis)
{
	static const char *const names[] = { "event", "tgid", "tid", "cpu" };

	return names[g_bit_nth_lsf(axis, -1)];
}

static char *list_values(const op_profile *profile, unsigned axis)
{
	g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

	for (unsigned i = 0; i < profile->classes->len && values->len < MOST_VALUES_LISTED; i++) {
		const struct op_class *class = op_profile_class(profile, i);
		uint32_t number = axis == OP_AXIS_TGID ? class->tgid : class->tid;
		g_autofree char *value =
			axis == OP_AXIS_EVENT ?
				g_strdup_printf("%s:%" PRIu64, class->event_name, class->count) :
			number == OP_ALL ? g_strdup("all") :
					   g_strdup_printf("%u", number);

		if (!g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
			g_ptr_array_add(values, g_steal_pointer(&value));
	}
	g_ptr_array_add(values, values->len == MOST_VALUES_LISTED ? g_strdup("...") : NULL);
	g_ptr_array_add(values, NULL);
	return g_strjoinv(", ", (char **)values->pdata);
}

bool op_profile_check_axes(const op_profile *profile, GError **error)
{
	unsigned first = profile->axes & -profile->axes, rest = profile->axes - first;
	g_autofree char *values = NULL;

	if (!rest)
		return true;
	values = list_values(profile, first);
	return op_fail(error, OP_ERROR_INVALID,
		       "Already displaying results for parameter %s with values:\n%s\n"
		       "which conflicts with parameter %s.\n"
		       "Suggestion: add --merge=%s, or choose one with %s:",
		       axis_name(first), values, axis_name(rest), axis_name(rest),
		       axis_name(first));
}
