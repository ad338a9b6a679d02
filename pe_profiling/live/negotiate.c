#include "pe_profiling/live/negotiate.h"

#include <errno.h>
#include <inttypes.h>

#include "libop/event/cpu_model.h"
#include "libutil/error.h"
#include "pe_profiling/live/cpus.h"
#include "pe_profiling/live/perf_event.h"
#include "pe_profiling/live/refusal.h"

static void say(GPtrArray *changes, char *change)
{
	if (g_ptr_array_find_with_equal_func(changes, change, g_str_equal, NULL))
		g_free(change);
	else
		g_ptr_array_add(changes, change);
}

/* -1 if none of its CPUs is online. */
static int first_cpu(const struct op_encoding *encoding)
{
	g_autoptr(GArray) online = op_online_cpus(NULL);

	for (unsigned i = 0; online && i < online->len; i++)
		if (op_encoding_is_on_cpu(encoding, g_array_index(online, int, i)))
			return g_array_index(online, int, i);
	return -1;
}

/* Returns 0 or the errno. */
static int probe(const struct op_event *event, const struct op_encoding *encoding, bool whole_cpus)
{
	struct perf_event_attr attr = op_event_attr(event, encoding);
	bool on_cpu = whole_cpus || encoding->kind == OP_PMU_SHARED;
	int cpu = on_cpu || encoding->cpus ? first_cpu(encoding) : -1;
	int failure;

	/* The kernel patches its code to open or close these.  A dummy asks for the same rights. */
	if (attr.type == PERF_TYPE_TRACEPOINT || attr.type == PERF_TYPE_SOFTWARE) {
		attr = op_perf_dummy(attr);
		attr.exclude_kernel = !event->kernel;
	}
	failure = op_perf_try(attr, encoding, on_cpu && cpu >= 0 ? -1 : 0, cpu);
	return encoding->cpus && cpu < 0 ? ENODEV : failure;
}

static int step_down(const struct op_event *event, struct op_encoding *encoding, bool whole_cpus,
		     GPtrArray *changes)
{
	unsigned asked = encoding->precise;
	int failure = probe(event, encoding, whole_cpus);

	while (encoding->precise && (failure == EINVAL || op_is_absence(failure))) {
		encoding->precise--;
		failure = probe(event, encoding, whole_cpus);
	}
	if (failure)
		encoding->precise = asked;
	else if (encoding->precise < asked)
		say(changes, g_strdup_printf("PMU %s gives %s precise level %u instead of %u",
					     encoding->pmu, event->name, encoding->precise, asked));
	return failure;
}

/* A kind of core may lack an event, but a sum over part of an uncore PMU would mislead. */
static int fit_encodings(struct op_event *event, bool whole_cpus, GPtrArray *changes)
{
	g_autoptr(GPtrArray) lacking = g_ptr_array_new();
	int absence = 0, refusal = 0;

	for (unsigned i = 0; i < event->encodings->len; i++) {
		struct op_encoding *encoding = op_event_encoding(event, i);
		int failure = step_down(event, encoding, whole_cpus, changes);

		if (encoding->kind == OP_PMU_TASK &&
		    (op_is_absence(failure) || failure == EINVAL)) {
			g_ptr_array_add(lacking, encoding);
			absence = absence ? absence : failure;
		} else if (!refusal) {
			refusal = failure;
		}
	}
	if (refusal || lacking->len == event->encodings->len)
		return refusal ? refusal : absence;
	for (unsigned i = 0; i < lacking->len; i++) {
		struct op_encoding *encoding = lacking->pdata[i];

		if (first_cpu(encoding) >= 0)
			say(changes, g_strdup_printf("the cores of PMU %s do not have %s",
						     encoding->pmu, event->name));
		g_ptr_array_remove(event->encodings, encoding);
	}
	return 0;
}

/* These happen only in the kernel, so in user space they would silently never be seen. */
static bool needs_kernel(const struct op_event *event)
{
	const struct op_encoding *first = op_event_encoding(event, 0);

	/* The kernel puts a system call down to the user code that made it. */
	if (first->type == PERF_TYPE_TRACEPOINT && !g_str_has_prefix(event->name, "syscalls:"))
		return true;
	return !event->user || first->kind == OP_PMU_SHARED ||
	       (first->type == PERF_TYPE_SOFTWARE &&
		(first->config[0] == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 first->config[0] == PERF_COUNT_SW_CPU_MIGRATIONS ||
		 first->config[0] == PERF_COUNT_SW_CGROUP_SWITCHES));
}

int op_fit_event(struct op_event *event, bool whole_cpus, GPtrArray *changes)
{
	int refusal = fit_encodings(event, whole_cpus, changes), failure;
	struct perf_event_attr attr;

	if ((refusal != EACCES && refusal != EPERM) || !event->kernel || needs_kernel(event))
		return refusal;
	event->kernel = false;
	failure = fit_encodings(event, whole_cpus, changes);
	if (failure == EINVAL) { /* the PMU cannot leave the kernel out */
		event->kernel = true;
		return refusal;
	}
	attr = op_event_attr(event, op_event_encoding(event, 0));
	if (event->period)
		say(changes,
		    g_strdup("no right to sample the kernel, so sampling user space only"));
	else if (!op_event_is_clock(&attr)) /* a clock counts on in the kernel */
		say(changes,
		    g_strdup("no right to count in the kernel, so counting user space only"));
	return failure;
}

void op_note_changes(const char *program, GPtrArray *changes, GPtrArray *notes)
{
	g_autoptr(GString) line = g_string_new(program);

	for (unsigned i = 0; i < changes->len; i++)
		g_string_append_printf(line, "%s%s", i ? "; " : ": ", (char *)changes->pdata[i]);
	if (changes->len)
		op_note(notes, "%s.", line->str);
}

static uint64_t cycles_as_time(uint64_t cycles)
{
	double mhz = op_host_mhz(),
	       nanoseconds = mhz > 0 ? (double)cycles * 1000 / mhz : (double)cycles;

	/* Whole microseconds, so that the same request is the same event in every run. */
	return (uint64_t)(MIN(nanoseconds, (double)INT64_MAX / 2) / 1000 + 0.5) * 1000;
}

static bool check_kind(const struct op_event *event, GError **error)
{
	enum op_pmu_kind kind = op_event_encoding(event, 0)->kind;

	if (kind == OP_PMU_TRACE)
		return op_fail(error, OP_ERROR_UNSUPPORTED,
			       "%s writes a trace, which operf does not record. opimport reads "
			       "what perf records of Intel PT.",
			       event->name);
	return kind == OP_PMU_TASK || op_fail(error, OP_ERROR_UNSUPPORTED,
					      "%s is counted outside the cores, so it has no code "
					      "to sample. Count it with ocount.",
					      event->name);
}

static bool negotiate(struct op_event *event, bool is_default, bool whole_cpus, GPtrArray *changes,
		      GError **error)
{
	int failure = op_fit_event(event, whole_cpus, changes);
	bool replaced = event->counts_cycles && op_is_absence(failure);
	struct perf_event_attr attr;

	if (replaced) {
		op_event_become_clock(event, is_default ? OP_DEFAULT_CLOCK_PERIOD :
							  cycles_as_time(event->period));
		failure = op_fit_event(event, whole_cpus, changes);
	}
	attr = op_event_attr(event, op_event_encoding(event, 0));
	if (op_event_is_clock(&attr) && event->period < OP_SHORTEST_CLOCK_PERIOD) {
		event->period = OP_SHORTEST_CLOCK_PERIOD;
		say(changes,
		    g_strdup_printf("the period of %s is raised to the kernel's least, %d ns",
				    event->name, OP_SHORTEST_CLOCK_PERIOD));
	}
	if (replaced)
		say(changes,
		    g_strdup_printf("no hardware counters, so sampling cpu-clock every %" PRIu64
				    " ns instead of cycles",
				    event->period));
	return check_kind(event, error) && (!failure || op_perf_explain(event, failure, error));
}

/* Samples are filed by name, count and mask, so two events that share those would be added up. */
static gboolean are_twins(const void *a, const void *b)
{
	const struct op_event *first = a, *second = b;

	return first != second && !strcmp(first->name, second->name) &&
	       first->unit_mask == second->unit_mask && first->period == second->period;
}

static bool tell_twins_apart(GPtrArray *events, GError **error)
{
	g_autoptr(GPtrArray) twins = g_ptr_array_new();

	for (unsigned i = 0; i < events->len; i++)
		if (g_ptr_array_find_with_equal_func(events, events->pdata[i], are_twins, NULL))
			g_ptr_array_add(twins, events->pdata[i]);
	for (unsigned i = 0; i < twins->len; i++) {
		struct op_event *twin = twins->pdata[i];
		char *label = op_event_label(twin);

		g_free(twin->name);
		twin->name = label;
	}
	for (unsigned i = 0; i < twins->len; i++)
		if (g_ptr_array_find_with_equal_func(events, twins->pdata[i], are_twins, NULL))
			return op_fail(error, OP_ERROR_INVALID,
				       "%s is asked for twice; give each its own count",
				       ((struct op_event *)twins->pdata[i])->name);
	return true;
}

bool op_negotiate_events(GPtrArray *events, bool is_default, bool whole_cpus, GPtrArray *notes,
			 GError **error)
{
	g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);

	for (unsigned i = 0; i < events->len; i++)
		if (!negotiate(events->pdata[i], is_default, whole_cpus, changes, error))
			return false;
	op_note_changes("operf", changes, notes);
	op_events_drop_repeats(events);
	return tell_twins_apart(events, error);
}
