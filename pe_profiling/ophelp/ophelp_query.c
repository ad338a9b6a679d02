#include "pe_profiling/ophelp/ophelp_query.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "libop/event/lookup.h"
#include "libop/event/unit_mask.h"
#include "libutil/error.h"
#include "libutil/text.h"
#include "pe_profiling/ophelp/ophelp_listing.h"

#define USUAL_COUNT 100000

/* OProfile's default event, by the directory of the CPU type. */
static const struct default_event {
	const char *types, *name;
	uint64_t count;
	uint32_t mask;
} default_events[] = {
	{ "i386/@(skylake|goldmont*)", "cpu_clk_unhalted", USUAL_COUNT, 0 },
	{ "i386/p4*", "GLOBAL_POWER_EVENTS", USUAL_COUNT, 1 },
	{ "arm/*", "CPU_CYCLES", USUAL_COUNT, 0 },
	{ "s390/*", "CPU_CYCLES", 4127518, 0 },
	{ "@(ppc64/*|ppc/7450|mips/@(5|20|25)K)", "CYCLES", USUAL_COUNT, 0 },
	{ "alpha/*", "CYCLES", USUAL_COUNT, 1 },
	{ "ppc/*", "CPU_CLK", USUAL_COUNT, 0 },
	{ "mips/*K", "INSTRUCTIONS", USUAL_COUNT, 0 },
	{ "mips/r1*", "INSTRUCTIONS_GRADUATED", USUAL_COUNT, 0 },
	{ "mips/rm*", "INSTRUCTIONS_ISSUED", USUAL_COUNT, 0 },
	{ "mips/vr*", "INSTRUCTIONS_EXECUTED", USUAL_COUNT, 0 },
	{ "mips/sb1", "INSN_SURVIVED_STAGE7", USUAL_COUNT, 0 },
	{ "tile/*", "ONE", USUAL_COUNT, 0 },
	{ "*", OP_CYCLES_NAME, USUAL_COUNT, 0 },
};

static const struct op_catalog_match *first_match(const GArray *matches)
{
	return matches && matches->len ? &g_array_index(matches, struct op_catalog_match, 0) : NULL;
}

bool ophelp_print_default_event(const struct ophelp_query *query, GError **error G_GNUC_UNUSED)
{
	const struct op_cpu_type *type = op_catalog_type(query->resolver->catalog);
	const struct default_event *usual = default_events;
	g_autoptr(GArray) matches = NULL;
	uint64_t count;

	if (type->number == OP_CPU_TIMER)
		return true;
	while (fnmatch(usual->types, type->directory, FNM_EXTMATCH))
		usual++;
	if (query->use == OP_FOR_STACKS)
		matches = op_catalog_find(query->resolver->catalog, usual->name, NULL, NULL);
	count = first_match(matches) ? first_match(matches)->minimum * OP_STACKS_FACTOR :
				       usual->count;
	printf("%s:%" PRIu64 ":%u:1:1\n", usual->name, count, usual->mask);
	return true;
}

static GPtrArray *resolve_one(const struct ophelp_query *query, const char *text, GError **error)
{
	char *list[] = { (char *)text, NULL };

	return op_resolve_events(query->resolver, list, query->use, error);
}

bool ophelp_print_code(const struct ophelp_query *query, GError **error)
{
	const char *name = query->words[0];
	g_autoptr(GArray) matches = op_catalog_find(query->resolver->catalog, name, NULL, error);
	g_autoptr(GPtrArray) others = NULL;

	if (!matches)
		return false;
	if (matches->len)
		return printf("%u\n", first_match(matches)->line->code) > 0;
	others = resolve_one(query, name, NULL);
	if (others)
		return printf("%" PRIu64 "\n", op_event_encoding(others->pdata[0], 0)->config[0]) >
		       0;
	op_set_error(error, OP_ERROR_NOT_FOUND, "No such event \"%s\"", name);
	op_resolver_suggest_events(query->resolver, name, error);
	return false;
}

/* A specification that has been found valid. */
struct checked {
	GPtrArray *events;
	uint32_t counters;
	char *mask_name; /* NULL if the mask in effect is a number */
	uint32_t unit_mask;
};

static void clear_checked(void *data)
{
	struct checked *checked = data;

	g_ptr_array_unref(checked->events);
	g_free(checked->mask_name);
}

static bool check(const struct ophelp_query *query, const char *text, GArray *all, GError **error)
{
	op_catalog *catalog = query->resolver->catalog;
	struct checked checked = { .events = resolve_one(query, text, error) };
	g_auto(op_event_spec) spec = { 0 };
	g_autoptr(GArray) matches = NULL;
	const struct op_catalog_match *match;
	const char *mask;
	uint64_t number;

	if (!checked.events)
		return false;
	op_event_spec_parse(text, query->use != OP_FOR_COUNTING, &spec, NULL);
	mask = op_event_spec_mask(&spec);
	matches = op_catalog_find(catalog, spec.name, mask, NULL);
	match = first_match(matches);
	checked.counters =
		ophelp_counters_for(op_catalog_type(catalog), match ? match->line : NULL);
	checked.unit_mask = ((struct op_event *)checked.events->pdata[0])->unit_mask;
	if (match &&
	    (op_mask_is_default(mask) ? match->line->mask->default_name || strchr(spec.name, '.') :
					!op_parse_u64(mask, 0, &number)))
		checked.mask_name = g_strdup(match->mask_name);
	g_array_append_val(all, checked);
	return true;
}

static GArray *check_all(const struct ophelp_query *query, GError **error)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct checked));
	g_autofree char *joined = g_strjoinv(",", query->words);
	g_auto(GStrv) texts = op_split_event_list(joined);

	g_array_set_clear_func(all, clear_checked);
	for (char **text = texts; *text; text++)
		if (!check(query, *text, all, error))
			return NULL;
	if (all->len)
		return g_steal_pointer(&all);
	op_set_error(error, OP_ERROR_USAGE, "give an event specification");
	return NULL;
}

static struct checked *checked_at(const GArray *all, unsigned index)
{
	return &g_array_index(all, struct checked, index);
}

static bool are_distinct(const GArray *all)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (unsigned i = 0; i < all->len; i++) {
		const struct op_event *event = checked_at(all, i)->events->pdata[0];

		if (!g_hash_table_add(seen,
				      g_strdup_printf("%s %u %d %d", event->name, event->unit_mask,
						      event->kernel, event->user)))
			return false;
	}
	return true;
}

/* Finds event @index a counter, moving others aside if need be.  @owners are indexes plus one. */
static bool allocate(const GArray *all, unsigned index, unsigned *owners, uint32_t *tried)
{
	uint32_t allowed = checked_at(all, index)->counters;

	for (int displace = 0; displace <= 1; displace++) {
		for (int bit = -1; (bit = g_bit_nth_lsf(allowed & ~*tried, bit)) >= 0;) {
			if (owners[bit] && !displace)
				continue;
			*tried |= 1U << bit;
			if (!owners[bit] || allocate(all, owners[bit] - 1, owners, tried)) {
				owners[bit] = index + 1;
				return true;
			}
		}
	}
	return false;
}

bool ophelp_print_counters(const struct ophelp_query *query, GError **error)
{
	g_autoptr(GArray) all = check_all(query, error);
	uint32_t present = ophelp_counters_for(op_catalog_type(query->resolver->catalog), NULL);
	unsigned owners[OP_MOST_COUNTERS] = { 0 };

	if (!all)
		return false;
	if (!are_distinct(all))
		return op_fail(error, OP_ERROR_INVALID, "All events must be distinct.");
	for (unsigned i = 0; i < all->len; i++)
		present |= checked_at(all, i)->counters;
	if (all->len > (unsigned)__builtin_popcount(present))
		return op_fail(error, OP_ERROR_INVALID,
			       "Not enough hardware counters. Need %u counters but only has %d.",
			       all->len, __builtin_popcount(present));
	for (unsigned i = 0; i < all->len; i++)
		if (!allocate(all, i, owners, &(uint32_t){ 0 }))
			return op_fail(
				error, OP_ERROR_INVALID,
				"Couldn't allocate hardware counters for the selected events.");
	for (unsigned i = 0; i < all->len; i++)
		for (unsigned counter = 0; counter < OP_MOST_COUNTERS; counter++)
			if (owners[counter] == i + 1)
				printf("%u ", counter);
	putchar('\n');
	return true;
}

static bool print_masks(const struct ophelp_query *query, bool by_name, GError **error)
{
	g_autoptr(GArray) all = check_all(query, error);

	for (unsigned i = 0; all && i < all->len; i++) {
		if (by_name && checked_at(all, i)->mask_name)
			puts(checked_at(all, i)->mask_name);
		else
			printf("%u\n", checked_at(all, i)->unit_mask);
	}
	return all;
}

bool ophelp_print_unit_mask(const struct ophelp_query *query, GError **error)
{
	return print_masks(query, true, error);
}

bool ophelp_print_resolved_mask(const struct ophelp_query *query, GError **error)
{
	return print_masks(query, false, error);
}

static void print_encodings(const struct op_event *event)
{
	for (unsigned i = 0; i < event->encodings->len; i++) {
		g_autofree char *text = op_encoding_text(op_event_encoding(event, i));

		puts(text);
	}
}

bool ophelp_print_encodings(const struct ophelp_query *query, GError **error)
{
	g_autoptr(GArray) all = check_all(query, error);

	for (unsigned i = 0; all && i < all->len; i++)
		for (unsigned j = 0; j < checked_at(all, i)->events->len; j++)
			print_encodings(checked_at(all, i)->events->pdata[j]);
	return all;
}
