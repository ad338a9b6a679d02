#include <inttypes.h>

#include "libop/event/arch.h"
#include "libop/event/event.h"
#include "libop/event/event_table.h"
#include "libop/event/generic.h"
#include "libutil/error.h"
#include "libutil/text.h"

#define CYCLES_NAME "CPU_CLK_UNHALTED"
#define DEFAULT_COUNT 100000
#define STACKS_FACTOR 15
#define ASSUMED_MHZ 2000

struct op_resolver {
	const struct op_cpu_type *cpu_type;
	op_event_table *table;
};

struct specification {
	const char *name, *mask;
	uint64_t count; /* 0 if left out */
	bool kernel, user;
};

op_resolver *op_resolver_new(void)
{
	op_resolver *resolver = g_new0(op_resolver, 1);

	resolver->cpu_type = op_arch_common_type();
	return resolver;
}

void op_resolver_free(op_resolver *resolver)
{
	g_clear_pointer(&resolver->table, op_event_table_free);
	g_free(resolver);
}

static bool parse_mode(char ***field, bool *mode, GError **error)
{
	uint64_t number = 1;
	const char *text = **field ? *(*field)++ : "";

	if (*text && !op_parse_u64(text, 0, &number))
		return op_fail(error, OP_ERROR_INVALID, "Invalid event part %s", text);
	*mode = number;
	return true;
}

static bool parse_fields(const char *text, char **field, struct specification *spec, GError **error)
{
	for (char **each = field; *each; each++)
		g_strstrip(*each);
	spec->name = *field++;
	if (*field && !**field) {
		field++;
	} else if (*field && op_parse_u64(*field, 0, &spec->count)) {
		if (!spec->count || spec->count > INT64_MAX)
			return op_fail(error, OP_ERROR_INVALID, "Invalid count for event %s", text);
		field++;
	}
	if (*field) {
		spec->mask = **field ? *field : NULL;
		field++;
	}
	if (!parse_mode(&field, &spec->kernel, error) || !parse_mode(&field, &spec->user, error))
		return false;
	if (*field)
		return op_fail(error, OP_ERROR_INVALID, "Invalid event part %s", *field);
	if (!spec->kernel && !spec->user)
		return op_fail(error, OP_ERROR_INVALID,
			       "Event %s excludes both the kernel and user space", text);
	return true;
}

static uint64_t default_count(const struct op_event *event)
{
	if (event->counts_cycles) {
		double mhz = op_host_mhz();
		/* Rounded, so that a reading that drifts does not keep sessions from adding up. */
		uint64_t hundreds = (uint64_t)((mhz > 0 ? mhz : ASSUMED_MHZ) / 100 + 0.5);

		return MAX(hundreds, 1) * OP_DEFAULT_CLOCK_PERIOD / 10;
	}
	if (op_event_is_clock(&event->attr))
		return OP_DEFAULT_CLOCK_PERIOD;
	return event->attr.type == PERF_TYPE_SOFTWARE ? 1 : DEFAULT_COUNT;
}

static bool from_generic(const struct specification *spec, struct op_event *event, GError **error)
{
	const struct op_generic_event *generic = op_generic_event_find(spec->name);
	uint64_t mask = 0;

	if (!generic && !g_ascii_strcasecmp(spec->name, CYCLES_NAME))
		generic = op_generic_event_find("cycles");
	if (!generic)
		return op_fail(error, OP_ERROR_INVALID, "Cannot find event %s", spec->name);
	if (spec->mask && (!op_parse_u64(spec->mask, 0, &mask) || mask))
		return op_fail(error, OP_ERROR_INVALID, "Cannot find unit mask %s for %s",
			       spec->mask, generic->name);
	op_generic_event_apply(generic, event);
	event->attr.sample_period = spec->count ? spec->count : default_count(event);
	return true;
}

/* Several lines may share a name: the first that has the mask counts. */
static const struct op_table_event *find_line(const op_event_table *table,
					      const struct specification *spec, uint32_t *unit_mask)
{
	const struct op_table_event *first = NULL;

	for (unsigned i = 0; i < table->events->len; i++) {
		const struct op_table_event *line =
			&g_array_index(table->events, struct op_table_event, i);

		if (g_ascii_strcasecmp(line->name, spec->name) != 0)
			continue;
		if (op_unit_mask_resolve(line, spec->mask, unit_mask, NULL))
			return line;
		first = first ? first : line;
	}
	return first;
}

static bool from_table(op_resolver *resolver, const struct specification *spec, bool with_stacks,
		       struct op_event *event, GError **error)
{
	const struct op_table_event *line;
	uint64_t minimum;

	if (!resolver->table && resolver->cpu_type) {
		resolver->table = op_event_table_load(resolver->cpu_type->directory, error);
		if (!resolver->table)
			return false;
	}
	line = resolver->cpu_type ? find_line(resolver->table, spec, &event->unit_mask) : NULL;
	if (!line)
		return from_generic(spec, event, error);
	if (!op_unit_mask_resolve(line, spec->mask, &event->unit_mask, error))
		return false;
	minimum = line->minimum * (with_stacks ? STACKS_FACTOR : 1);
	if (spec->count && spec->count < minimum)
		return op_fail(error, OP_ERROR_INVALID,
			       "Count %" PRIu64 " for event %s is below the minimum %" PRIu64 "%s",
			       spec->count, line->name, minimum,
			       with_stacks ? "\nWith --callgraph it is 15 times the usual one." :
					     "");
	event->name = g_strdup(line->name);
	event->description = g_strdup(line->description);
	event->mask_description = g_strdup(op_unit_mask_describe(line->mask, event->unit_mask));
	event->cpu_type = resolver->cpu_type->number;
	event->code = line->code;
	event->counts_cycles = !g_ascii_strcasecmp(line->name, CYCLES_NAME) ||
			       !g_ascii_strcasecmp(line->name, "UNHALTED_REFERENCE_CYCLES");
	event->attr.type = PERF_TYPE_RAW;
	event->attr.config = op_arch_raw_config(line->code, event->unit_mask);
	event->attr.precise_ip = event->unit_mask & OP_MASK_PEBS ? 2 : 0;
	event->attr.sample_period =
		spec->count ? spec->count : MAX(default_count(event), line->minimum);
	return true;
}

static gboolean same_request(const void *a, const void *b)
{
	const struct op_event *first = a, *second = b;

	return !memcmp(&first->attr, &second->attr, sizeof(first->attr));
}

static bool add_event(op_resolver *resolver, const char *text, bool with_stacks, GPtrArray *events,
		      GError **error)
{
	g_auto(GStrv) fields = g_strsplit(text, ":", -1);
	struct op_event *event = g_new0(struct op_event, 1);
	struct specification spec = { 0 };
	bool ok = parse_fields(text, fields, &spec, error) &&
		  (op_generic_event_find(spec.name) ?
			   from_generic(&spec, event, error) :
			   from_table(resolver, &spec, with_stacks, event, error));

	event->attr.size = sizeof(event->attr);
	event->attr.exclude_kernel = event->attr.exclude_hv = !spec.kernel;
	event->attr.exclude_user = !spec.user;
	if (ok && !g_ptr_array_find_with_equal_func(events, event, same_request, NULL))
		g_ptr_array_add(events, event);
	else
		op_event_free(event);
	return ok;
}

GPtrArray *op_resolve_events(op_resolver *resolver, char *const *lists, bool with_stacks,
			     GError **error)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func((GDestroyNotify)op_event_free);
	g_autofree char *joined = lists ? g_strjoinv(",", (char **)lists) : g_strdup(CYCLES_NAME);
	g_auto(GStrv) texts = op_split_list(joined);

	for (char **text = texts; *text; text++) {
		g_autoptr(GError) cause = NULL;

		if (!add_event(resolver, *text, with_stacks, events, &cause)) {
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
	return g_steal_pointer(&events);
}
