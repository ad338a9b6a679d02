/*
 * Looks a name up in the tables of a CPU.  OProfile's table says what its numbers and defaults
 * select; where a better source knows the same name, that source gives the bits.
 */
#include "libop/event/catalog_private.h"
#include "libop/event/unit_mask.h"
#include "libop/event/x86_config.h"
#include "libutil/error.h"
#include "libutil/text.h"

#define REFERENCE_CYCLES 0x300
#define BUS_CYCLES 0x13c

struct search {
	op_catalog *catalog;
	const char *name, *mask;
	GError *refusal; /* the most telling reason why a table that has the name did not match */
};

static bool counts_cycles(const char *name, uint64_t config)
{
	static const char *const names[] = { "CPU_CLK_UNHALTED",
					     "UNHALTED_REFERENCE_CYCLES",
					     "UNHALTED_CORE_CYCLES",
					     "CYCLES_NOT_IN_HALT",
					     "ls_not_halted_cyc",
					     "CPU_CYCLES",
					     NULL };

	return op_choose(name, names, "event", NULL) >= 0 &&
	       (config <= 0xff || config == REFERENCE_CYCLES || config == BUS_CYCLES);
}

static struct op_catalog_match describe(op_catalog *catalog, const struct op_mask_choice *choice)
{
	const struct op_table_event *line = choice->line;
	const struct op_mask_entry *entry = choice->entry;
	struct op_catalog_match match = {
		.name = line->name,
		.description = line->description,
		.mask_description = entry ? entry->description : OP_SEVERAL_MASKS,
		.mask_name = entry && entry->extra == choice->extra ? entry->name : NULL,
		.config = catalog->x86 ? op_x86_config(line->code, choice->value, choice->extra) :
					 line->code,
		.minimum = line->minimum,
		.unit_mask = op_mask_resolved(choice->value, choice->extra),
		.line = line,
		.cpu_type = OP_CPU_TIMER,
		.precise = choice->extra & OP_MASK_PEBS,
	};

	if (entry && (entry->config || entry->config1)) {
		g_autofree char *both = g_strconcat(line->name, ":", entry->name, NULL);

		match.name = g_string_chunk_insert_const(catalog->strings, both);
		match.description = entry->description;
		match.config |= entry->config;
		match.config1 = entry->config1;
	}
	match.counts_cycles = counts_cycles(line->name, match.config);
	return match;
}

static bool try_table(struct search *search, const op_event_table *table, const char *mask,
		      struct op_mask_choice *choice)
{
	g_autoptr(GError) error = NULL;

	if (op_event_table_choose(table, search->name, mask, choice, &error))
		return true;
	if (error && !search->refusal)
		search->refusal = g_steal_pointer(&error);
	return false;
}

static bool try_sources(struct search *search, const char *pmu, const char *mask,
			struct op_mask_choice *choice)
{
	for (unsigned i = 0; i < search->catalog->sources->len; i++) {
		const struct op_catalog_source *source = op_catalog_source(search->catalog, i);

		if ((!source->pmu || source->pmu == pmu) &&
		    try_table(search, source->table, mask, choice))
			return true;
	}
	return false;
}

/* What a better source has under the name of OProfile's choice. */
static bool try_namesake(struct search *search, const char *pmu, const struct op_mask_choice *old,
			 struct op_mask_choice *choice)
{
	uint64_t number;

	if (!old->entry ||
	    (!op_mask_is_default(search->mask) && op_parse_u64(search->mask, 0, &number)))
		return false;
	if (old->entry->name)
		return try_sources(search, pmu, old->entry->name, choice);
	return op_unit_mask_is_fixed(old->line->mask) && try_sources(search, pmu, NULL, choice) &&
	       op_unit_mask_is_fixed(choice->line->mask);
}

/* Only here does a sample file's header get a real type and code: the bits are OProfile's. */
static struct op_catalog_match describe_old(op_catalog *catalog, const struct op_mask_choice *old)
{
	struct op_catalog_match match = describe(catalog, old);

	match.cpu_type = op_cpu_type_by_name(catalog->model.spellings)->number;
	match.code = old->line->code;
	return match;
}

static void collect(struct search *search, GArray *matches)
{
	op_catalog *catalog = search->catalog;
	struct op_mask_choice old, own;
	bool has_old =
		catalog->spellings && try_table(search, catalog->spellings, search->mask, &old);
	struct op_catalog_match usual =
		has_old ? describe_old(catalog, &old) : (struct op_catalog_match){ 0 };
	bool all_usual = has_old;

	for (unsigned i = 0; i < catalog->kinds->len; i++) {
		const char *pmu = catalog->kinds->pdata[i];
		struct op_catalog_match match = usual;

		if (has_old ? try_namesake(search, pmu, &old, &own) :
			      try_sources(search, pmu, search->mask, &own))
			match = describe(catalog, &own);
		else if (!has_old)
			continue;
		if (has_old && match.config == usual.config && match.config1 == usual.config1)
			match = usual;
		else
			all_usual = false;
		match.pmu = pmu;
		g_array_append_val(matches, match);
	}
	/* Then it is also for a kind of core that has no table. */
	if (all_usual) {
		g_array_set_size(matches, 0);
		g_array_append_val(matches, usual);
	}
}

GArray *op_catalog_find(op_catalog *catalog, const char *name, const char *mask, GError **error)
{
	g_autoptr(GArray) matches = g_array_new(false, false, sizeof(struct op_catalog_match));
	const char *dot = op_mask_is_default(mask) ? strchr(name, '.') : NULL;
	g_autofree char *event = dot ? g_strndup(name, dot - name) : g_strdup(name);
	struct search search = { catalog, event, dot ? dot + 1 : mask, NULL };

	if (!op_catalog_load(catalog, error))
		return NULL;
	collect(&search, matches);
	if (!matches->len && search.refusal) {
		g_propagate_error(error, search.refusal);
		return NULL;
	}
	g_clear_error(&search.refusal);
	return g_steal_pointer(&matches);
}

static bool encodes_as(op_catalog *catalog, const struct op_table_event *line, const char *mask,
		       uint64_t config, struct op_mask_choice *choice)
{
	return op_table_line_choose(line, mask, choice, NULL) &&
	       describe(catalog, choice).config == config &&
	       !(choice->entry && choice->entry->config1);
}

/* Tries each event's default mask, its named ones, and the number that the config holds. */
static bool decode(op_catalog *catalog, const op_event_table *table, uint64_t config,
		   struct op_mask_choice *choice)
{
	g_autofree char *number = g_strdup_printf("%u", (unsigned)(config >> 8 & 0xff));

	for (unsigned i = 0; i < table->events->len; i++) {
		const struct op_table_event *line = op_table_line(table, i);

		if (encodes_as(catalog, line, NULL, config, choice))
			return true;
		for (unsigned j = 0; j < line->mask->entries->len; j++)
			if (encodes_as(catalog, line, op_mask_entry(line->mask, j)->name, config,
				       choice))
				return true;
		if (encodes_as(catalog, line, number, config, choice))
			return true;
	}
	return false;
}

bool op_catalog_decode(op_catalog *catalog, uint64_t config, struct op_catalog_match *match)
{
	struct op_mask_choice choice;

	if (catalog->spellings && decode(catalog, catalog->spellings, config, &choice)) {
		*match = describe_old(catalog, &choice);
		return true;
	}
	for (unsigned i = 0; i < catalog->sources->len; i++) {
		if (decode(catalog, op_catalog_source(catalog, i)->table, config, &choice)) {
			*match = describe(catalog, &choice);
			return true;
		}
	}
	return false;
}
