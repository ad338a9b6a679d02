#include <inttypes.h>

#include "libop/event/cpu_model.h"
#include "libop/event/generic.h"
#include "libop/event/lookup.h"
#include "libop/event/tracefs.h"
#include "libutil/error.h"
#include "libutil/nearest.h"
#include "libutil/text.h"

#define DEFAULT_COUNT 100000
#define ASSUMED_MHZ 2000
#define STACKS_REMARK \
	"\nWith --callgraph it is " G_STRINGIFY(OP_STACKS_FACTOR) " times the usual one."

op_resolver *op_resolver_new_for(op_catalog *catalog)
{
	op_resolver *resolver = g_new0(op_resolver, 1);

	resolver->catalog = catalog;
	return resolver;
}

op_resolver *op_resolver_new(const char *cpuid)
{
	return op_resolver_new_for(op_catalog_new(cpuid));
}

void op_resolver_free(op_resolver *resolver)
{
	op_catalog_free(resolver->catalog);
	g_clear_pointer(&resolver->pmus, g_ptr_array_unref);
	g_free(resolver);
}

bool op_list_events(op_resolver *resolver, enum op_event_family family, op_event_visitor *visit,
		    void *data, GError **error)
{
	static const uint32_t types[] = { [OP_EVENTS_SOFTWARE] = PERF_TYPE_SOFTWARE,
					  [OP_EVENTS_HARDWARE] = PERF_TYPE_HARDWARE,
					  [OP_EVENTS_CACHE] = PERF_TYPE_HW_CACHE };

	if (family == OP_EVENTS_TRACEPOINT)
		return op_tracefs_list(visit, data, error);
	if (family == OP_EVENTS_SYSFS)
		op_pmus_list_events(op_resolver_pmus(resolver), visit, data);
	else
		op_generic_list(types[family], visit, data);
	return true;
}

static void collect_name(const char *name, const char *alias, const char *description G_GNUC_UNUSED,
			 void *names)
{
	g_ptr_array_add(names, g_strdup(name));
	if (alias)
		g_ptr_array_add(names, g_strdup(alias));
}

void op_resolver_suggest_events(op_resolver *resolver, const char *name, GError **error)
{
	g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *word = g_strndup(name, strcspn(name, "."));

	for (int family = 0; family < OP_EVENTS_TRACEPOINT; family++)
		op_list_events(resolver, family, collect_name, listed, NULL);
	g_ptr_array_extend(names, listed, NULL, NULL);
	op_catalog_names(resolver->catalog, NULL, names);
	op_suggest_names(error, word, names);
}

static void suggest_masks(op_resolver *resolver, const op_event_spec *spec, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_auto(GStrv) dotted = g_strsplit(spec->name, ".", 2);
	const char *mask = op_event_spec_mask(spec);

	op_catalog_names(resolver->catalog, dotted[0], names);
	if (dotted[1] || mask)
		op_suggest_names(error, dotted[1] ? dotted[1] : mask, names);
}

static void mention_missing_tables(GError **error G_GNUC_UNUSED)
{
#ifndef HAVE_PFM
	g_autoptr(GError) cause = error ? g_steal_pointer(error) : NULL;

	if (cause)
		op_set_error(error, OP_ERROR_INVALID,
			     "%s\nMost CPUs' own events need a build with libpfm4 (Debian: "
			     "libpfm4-dev).",
			     cause->message);
#endif
}

/* @trouble is why tracepoints could not be searched, if they were wanted and could not. */
static bool refuse_name(op_resolver *resolver, const op_event_spec *spec, const GError *trouble,
			GError **error)
{
	g_autoptr(GPtrArray) tracepoints = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *prefix = g_strconcat(spec->name, ":", NULL);
	g_autofree char *full = g_strconcat(prefix, spec->word, NULL);

	if (spec->word && !trouble)
		op_tracefs_list(collect_name, tracepoints, NULL);
	for (unsigned i = 0; i < tracepoints->len; i++) {
		if (!g_str_has_prefix(tracepoints->pdata[i], prefix))
			continue;
		op_set_error(error, OP_ERROR_INVALID, "Cannot find event %s", full);
		op_suggest_names(error, full, tracepoints);
		return false;
	}
	op_set_error(error, OP_ERROR_INVALID, "Cannot find event %s%s%s",
		     trouble ? full : spec->name, trouble ? "\n" : "",
		     trouble ? trouble->message : "");
	op_resolver_suggest_events(resolver, spec->name, error);
	mention_missing_tables(error);
	return false;
}

/* Subsystems are in lower case, but for a few letters in a few of them. */
static bool may_be_tracepoint(const op_event_spec *spec)
{
	return spec->word && !spec->terms && !g_ascii_isupper(*spec->name);
}

/* Appends the events that the names of @spec stand for: one, or any number of tracepoints. */
static bool find_events(op_resolver *resolver, const op_event_spec *spec, GPtrArray *found,
			GError **error)
{
	g_autoptr(op_event) event = op_event_new();
	g_autoptr(GError) cause = NULL;
	g_autoptr(GError) trouble = NULL;

	if (op_look_up(resolver, spec, event, &cause) && event->encodings->len) {
		g_ptr_array_add(found, g_steal_pointer(&event));
		return true;
	}
	if (may_be_tracepoint(spec) && op_tracefs_find(spec->name, spec->word, found, &trouble) &&
	    found->len)
		return true;
	if (!cause)
		return refuse_name(resolver, spec, trouble, error);
	if (op_error_is(cause, OP_ERROR_NOT_FOUND) && spec->word && g_ascii_isdigit(*spec->word))
		g_prefix_error(&cause, "Invalid event part %s\n", spec->word); /* as in 100k */
	if (op_error_is(cause, OP_ERROR_NOT_FOUND))
		suggest_masks(resolver, spec, &cause);
	g_propagate_error(error, g_steal_pointer(&cause));
	return false;
}

static uint64_t default_count(const struct op_event *event)
{
	struct perf_event_attr attr = op_event_attr(event, op_event_encoding(event, 0));

	if (event->counts_cycles) {
		double mhz = op_host_mhz();
		/* Rounded, so that a reading that drifts does not keep sessions from adding up. */
		uint64_t hundreds = (uint64_t)((mhz > 0 ? mhz : ASSUMED_MHZ) / 100 + 0.5);

		return MAX(hundreds, 1) * OP_DEFAULT_CLOCK_PERIOD / 10;
	}
	if (op_event_is_clock(&attr))
		return OP_DEFAULT_CLOCK_PERIOD;
	return attr.type == PERF_TYPE_SOFTWARE || attr.type == PERF_TYPE_TRACEPOINT ? 1 :
										      DEFAULT_COUNT;
}

static bool set_period(struct op_event *event, uint64_t count, bool with_stacks, GError **error)
{
	uint64_t minimum = event->minimum * (with_stacks ? OP_STACKS_FACTOR : 1);

	if (count)
		event->period = count;
	if (!event->period)
		event->period = MAX(default_count(event), minimum);
	return event->period >= minimum ||
	       op_fail(error, OP_ERROR_INVALID,
		       "Count %" PRIu64 " for event %s is below the minimum %" PRIu64 "%s",
		       event->period, event->name, minimum, with_stacks ? STACKS_REMARK : "");
}

/* A PMU that declares no level may still have one: AMD's hands precise events to IBS. */
static void set_precision(op_resolver *resolver, struct op_encoding *encoding, unsigned asked)
{
	const struct op_pmu *pmu;
	uint64_t most;

	encoding->precise = asked ? asked : encoding->precise;
	pmu = encoding->precise ? op_pmus_get(op_resolver_pmus(resolver), encoding->pmu) : NULL;
	most = pmu ? op_pmu_number(pmu, "caps/max_precise", 10, 0) : 0;
	if (most)
		encoding->precise = MIN(encoding->precise, most);
}

/* Counts are shown under the names that were typed, where scripts will look for them. */
static void set_label(struct op_event *event, const op_event_spec *spec, enum op_event_use use)
{
	const char *mask = op_event_spec_mask(spec), *dot = strchr(spec->name, '.');
	uint64_t number;

	event->given_modes = g_strdup(spec->modes);
	if (event->format)
		return;
	if (use == OP_FOR_COUNTING && !spec->terms) {
		g_free(event->name);
		event->name = g_strdup(spec->name);
	} else if (dot && !spec->terms) {
		mask = dot + 1;
	}
	event->given_mask = mask && op_parse_u64(mask, 0, &number) ?
				    g_strdup_printf("0x%" PRIx64, number) :
				    g_strdup(mask);
}

static bool complete(op_resolver *resolver, struct op_event *event, const op_event_spec *spec,
		     enum op_event_use use, GError **error)
{
	event->kernel = spec->kernel;
	event->user = spec->user;
	set_label(event, spec, use);
	for (unsigned i = 0; i < event->encodings->len; i++) {
		if (use == OP_FOR_COUNTING)
			op_event_encoding(event, i)->precise = 0;
		else
			set_precision(resolver, op_event_encoding(event, i), spec->precise);
	}
	if (use != OP_FOR_COUNTING)
		return set_period(event, spec->count, use == OP_FOR_STACKS, error);
	event->period = 0;
	return true;
}

static GPtrArray *new_event_array(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)op_event_free);
}

static bool add_events(op_resolver *resolver, const char *text, enum op_event_use use,
		       GPtrArray *events, GError **error)
{
	g_auto(op_event_spec) spec = { 0 };
	g_autoptr(GPtrArray) found = new_event_array();

	if (!op_event_spec_parse(text, use != OP_FOR_COUNTING, &spec, error) ||
	    !find_events(resolver, &spec, found, error))
		return false;
	for (unsigned i = 0; i < found->len; i++)
		if (!complete(resolver, found->pdata[i], &spec, use, error))
			return false;
	g_ptr_array_extend_and_steal(events, g_steal_pointer(&found));
	return true;
}

GPtrArray *op_resolve_events(op_resolver *resolver, char *const *lists, enum op_event_use use,
			     GError **error)
{
	g_autoptr(GPtrArray) events = new_event_array();
	g_autofree char *joined =
		lists ? g_strjoinv(",", (char **)lists) : g_strdup(OP_CYCLES_NAME);
	g_auto(GStrv) texts = op_split_event_list(joined);

	for (char **text = texts; *text; text++) {
		g_autoptr(GError) cause = NULL;

		if (!add_events(resolver, *text, use, events, &cause)) {
			op_set_error(error, OP_ERROR_INVALID,
				     "%s\nError retrieving info for event %s", cause->message,
				     *text);
			return NULL;
		}
	}
	if (!events->len) {
		op_set_error(error, OP_ERROR_INVALID, "--events names no event");
		return NULL;
	}
	op_events_drop_repeats(events);
	return g_steal_pointer(&events);
}
