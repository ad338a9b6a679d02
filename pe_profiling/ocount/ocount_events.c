#include "pe_profiling/ocount/ocount_events.h"

#include "libop/event/resolver.h"
#include "libutil/error.h"
#include "pe_profiling/live/negotiate.h"
#include "pe_profiling/live/refusal.h"

#define TASK_STAND_INS "task-clock,page-faults,context-switches,cpu-migrations"
#define CPU_STAND_INS "cpu-clock,page-faults,context-switches,cpu-migrations"

struct choice {
	op_resolver *resolver;
	bool whole_cpus, verbose;
	GPtrArray *changes, *notes;
};

/* Those of the software events that this user may have. */
static GPtrArray *choose_stand_ins(const struct choice *choice, GError **error)
{
	char *list[] = { choice->whole_cpus ? CPU_STAND_INS : TASK_STAND_INS, NULL };
	GPtrArray *events = op_resolve_events(choice->resolver, list, OP_FOR_COUNTING, error);

	op_note(choice->changes,
		"no hardware counters, so counting software events instead of cycles");
	for (unsigned i = events ? events->len : 0; i-- > 1;)
		if (op_fit_event(events->pdata[i], choice->whole_cpus, choice->changes))
			g_ptr_array_remove_index(events, i);
	return events;
}

static void show(const struct op_event *event)
{
	for (unsigned i = 0; i < event->encodings->len; i++) {
		g_autofree char *text = op_encoding_text(op_event_encoding(event, i));

		printf("event %s: %s", event->name, text);
		if (event->scale > 0)
			printf(" scale=%.17g", event->scale);
		printf("%s%s\n", event->unit ? " unit=" : "", event->unit ? event->unit : "");
	}
}

static bool fit_all(const struct choice *choice, GPtrArray *events, GError **error)
{
	unsigned absent = 0;

	for (unsigned i = 0; choice->verbose && i < events->len; i++)
		show(events->pdata[i]);
	for (unsigned i = 0; i < events->len; i++) {
		struct op_event *event = events->pdata[i];
		int failure = op_fit_event(event, choice->whole_cpus, choice->changes);
		g_autofree char *cause = NULL;

		if (op_event_encoding(event, 0)->kind == OP_PMU_TRACE)
			return op_fail(error, OP_ERROR_UNSUPPORTED,
				       "%s writes a trace, and has nothing to count.", event->name);
		if (!failure)
			continue;
		if (!op_is_absence(failure) || ++absent == events->len)
			return op_perf_explain(event, failure, error);
		cause = op_perf_cause(event, failure);
		op_note(choice->notes, "ocount: %s", cause);
		g_ptr_array_set_size(event->encodings, 0);
	}
	return true;
}

static int by_label(const void *a, const void *b)
{
	g_autofree char *first = op_event_label(*(struct op_event *const *)a);
	g_autofree char *second = op_event_label(*(struct op_event *const *)b);

	return strcmp(first, second);
}

GPtrArray *ocount_choose_events(const ocount_options *options, GPtrArray *notes, GError **error)
{
	g_autoptr(op_resolver) resolver = op_resolver_new(NULL);
	g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
	const struct choice choice = { resolver, options->scope == OP_COUNT_CPUS, options->verbose,
				       changes, notes };
	g_autoptr(GPtrArray) events =
		op_resolve_events(resolver, options->events, OP_FOR_COUNTING, error);

	if (!events || (choice.whole_cpus && !op_perf_check_system_wide(error)))
		return NULL;
	if (!options->events &&
	    op_is_absence(op_fit_event(events->pdata[0], choice.whole_cpus, changes))) {
		g_ptr_array_unref(events);
		events = choose_stand_ins(&choice, error);
	}
	if (!events || !fit_all(&choice, events, error))
		return NULL;
	op_note_changes("ocount", changes, notes);
	g_ptr_array_sort(events, by_label);
	return g_steal_pointer(&events);
}
