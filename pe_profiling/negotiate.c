#include "pe_profiling/negotiate.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "libutil/error.h"
#include "pe_profiling/perf_event.h"

/* The kernel would raise a shorter one silently, and every total in time would be wrong. */
#define SHORTEST_CLOCK_PERIOD 10000

/* Tries @event on this process, and returns 0 or the errno. */
static int probe(const struct op_event *event)
{
	struct perf_event_attr attr = event->attr;
	int fd;

	attr.disabled = 1;
	fd = op_perf_open(&attr, 0, -1);
	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

static void say(GPtrArray *changes, char *change)
{
	if (g_ptr_array_find_with_equal_func(changes, change, g_str_equal, NULL))
		g_free(change);
	else
		g_ptr_array_add(changes, change);
}

/* These happen only in the kernel, so in user space they would silently never be seen. */
static bool needs_kernel(const struct perf_event_attr *attr)
{
	return attr->exclude_user || attr->type == PERF_TYPE_TRACEPOINT ||
	       (attr->type == PERF_TYPE_SOFTWARE &&
		(attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 attr->config == PERF_COUNT_SW_CPU_MIGRATIONS ||
		 attr->config == PERF_COUNT_SW_CGROUP_SWITCHES));
}

static uint64_t cycles_as_time(uint64_t cycles)
{
	double mhz = op_host_mhz(),
	       nanoseconds = mhz > 0 ? (double)cycles * 1000 / mhz : (double)cycles;

	/* Whole microseconds, so that the same request is the same event in every run. */
	return (uint64_t)(MIN(nanoseconds, (double)INT64_MAX / 2) / 1000 + 0.5) * 1000;
}

static bool negotiate(struct op_event *event, bool is_default, GPtrArray *changes, GError **error)
{
	struct perf_event_attr *attr = &event->attr;
	int failure = probe(event);
	bool replaced = false;

	if ((failure == EACCES || failure == EPERM) && !attr->exclude_kernel &&
	    !needs_kernel(attr)) {
		attr->exclude_kernel = attr->exclude_hv = 1;
		failure = probe(event);
		say(changes,
		    g_strdup("no right to sample the kernel, so sampling user space only"));
	}
	if (event->counts_cycles &&
	    (failure == ENOENT || failure == ENODEV || failure == EOPNOTSUPP)) {
		op_event_become_clock(event, is_default ? OP_DEFAULT_CLOCK_PERIOD :
							  cycles_as_time(attr->sample_period));
		failure = probe(event);
		replaced = true;
	}
	if (op_event_is_clock(attr) && attr->sample_period < SHORTEST_CLOCK_PERIOD) {
		attr->sample_period = SHORTEST_CLOCK_PERIOD;
		say(changes,
		    g_strdup_printf("the period of %s is raised to the kernel's least, %d ns",
				    event->name, SHORTEST_CLOCK_PERIOD));
	}
	if (replaced)
		say(changes,
		    g_strdup_printf("no hardware counters, so sampling cpu-clock every %" PRIu64
				    " ns instead of cycles",
				    (uint64_t)attr->sample_period));
	return !failure || op_perf_explain(event, failure, error);
}

/* Samples are filed by name, count and mask, so two events that share those would be added up. */
static bool merge_twins(GPtrArray *events, GError **error)
{
	for (unsigned i = events->len; i-- > 0;) {
		for (unsigned j = 0; j < i; j++) {
			struct op_event *kept = events->pdata[j], *twin = events->pdata[i];

			if (strcmp(kept->name, twin->name) != 0 ||
			    kept->unit_mask != twin->unit_mask ||
			    kept->attr.sample_period != twin->attr.sample_period)
				continue;
			if (kept->attr.config1 != twin->attr.config1)
				return op_fail(error, OP_ERROR_INVALID,
					       "%s is asked for twice; give each its own count",
					       kept->name);
			if (kept->attr.type != twin->attr.type)
				continue;
			kept->attr.exclude_kernel &= twin->attr.exclude_kernel;
			kept->attr.exclude_user &= twin->attr.exclude_user;
			g_ptr_array_remove_index(events, i);
			break;
		}
	}
	return true;
}

bool op_negotiate_events(GPtrArray *events, bool is_default, GPtrArray *notes, GError **error)
{
	g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *line = NULL;

	for (unsigned i = 0; i < events->len; i++)
		if (!negotiate(events->pdata[i], is_default, changes, error))
			return false;
	if (changes->len) {
		g_ptr_array_add(changes, NULL);
		line = g_strjoinv("; ", (char **)changes->pdata);
		g_ptr_array_add(notes, g_strdup_printf("operf: %s.", line));
	}
	return merge_twins(events, error);
}
