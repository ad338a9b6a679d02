#include "libop/event/table_builder.h"

#include "libop/event/unit_mask.h"
#include "libop/event/x86_config.h"

/* Vendors state no minimum.  This one only keeps a slip from flooding the CPU with interrupts. */
#define MINIMUM_COUNT 500

struct op_table_builder {
	bool x86;
	op_event_table *table;
	GPtrArray *events; /* for each event, a GArray of its definitions */
	GHashTable *by_name;
};

/* Intel gives code 0 to events of its fixed counters; the kernel knows them by these configs. */
static const struct {
	const char *event, *mask;
	uint64_t config;
} fixed_events[] = {
	{ "INST_RETIRED", "ANY", 0xc0 },
	{ "CPU_CLK_UNHALTED", "THREAD", 0x3c },
	{ "CPU_CLK_UNHALTED", "CORE", 0x3c },
	{ "CPU_CLK_UNHALTED", "THREAD_ANY", 0x3c | OP_MASK_ANY },
	{ "CPU_CLK_UNHALTED", "REF", 0x300 },
	{ "CPU_CLK_UNHALTED", "REF_TSC", 0x300 },
};

op_table_builder *op_table_builder_new(bool x86)
{
	op_table_builder *builder = g_new(op_table_builder, 1);

	builder->x86 = x86;
	builder->table = op_event_table_new();
	builder->events = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	builder->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return builder;
}

void op_table_builder_free(op_table_builder *builder)
{
	op_event_table_free(builder->table);
	g_ptr_array_unref(builder->events);
	g_hash_table_unref(builder->by_name);
	g_free(builder);
}

/* Event specifications give other characters a meaning. */
static const char *keep_name(op_table_builder *builder, const char *name)
{
	char *kept = (char *)op_event_table_keep(builder->table, name);

	return kept ? g_strcanon(kept, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '_') : NULL;
}

static uint64_t kernel_config(const struct op_definition *given)
{
	for (size_t i = 0; given->mask && i < G_N_ELEMENTS(fixed_events); i++)
		if (!op_x86_code(given->config) && !strcmp(given->event, fixed_events[i].event) &&
		    !strcmp(given->mask, fixed_events[i].mask))
			return fixed_events[i].config;
	return given->config;
}

void op_table_builder_add(op_table_builder *builder, const struct op_definition *definition)
{
	struct op_definition kept = *definition;
	g_autofree char *key = NULL;
	GArray *siblings;

	kept.event = keep_name(builder, kept.event);
	kept.mask = keep_name(builder, kept.mask);
	kept.event_description = op_event_table_keep(builder->table, kept.event_description);
	kept.description = op_event_table_keep(builder->table, kept.description);
	kept.config = builder->x86 ? kernel_config(&kept) : kept.config;
	key = g_ascii_strdown(kept.event, -1);
	siblings = g_hash_table_lookup(builder->by_name, key);
	if (!siblings) {
		siblings = g_array_new(false, false, sizeof(kept));
		g_ptr_array_add(builder->events, siblings);
		g_hash_table_insert(builder->by_name, g_steal_pointer(&key), siblings);
	}
	g_array_append_val(siblings, kept);
}

static struct op_definition *definition_at(GArray *siblings, unsigned index)
{
	return &g_array_index(siblings, struct op_definition, index);
}

static uint32_t code_of(const op_table_builder *builder, const struct op_definition *definition)
{
	return builder->x86 ? op_x86_code(definition->config) : (uint32_t)definition->config;
}

static struct op_mask_entry entry_of(const op_table_builder *builder,
				     const struct op_definition *definition)
{
	struct op_mask_entry entry = { .name = definition->mask,
				       .description = definition->description,
				       .config1 = definition->config1 };
	uint64_t held = code_of(builder, definition);

	if (builder->x86) {
		entry.value = definition->config >> 8 & 0xff;
		entry.extra = definition->config & OP_X86_FLAGS;
		held = op_x86_config(held, entry.value, entry.extra);
	}
	entry.config = definition->config & ~held;
	entry.extra |= definition->precise ? OP_MASK_PEBS : 0;
	entry.extra |= entry.extra ? OP_MASK_EXTRA : 0;
	if (!entry.name && (entry.extra || entry.config || entry.config1))
		entry.name = "default"; /* flags need a name */
	return entry;
}

/* How well a mask stands for its whole event: the higher, the better. */
static int generality(const struct op_definition *definition)
{
	if (!definition->mask)
		return 3;
	if (definition->config <= 0xff && !definition->config1)
		return 2;
	return !g_ascii_strcasecmp(definition->mask, "ALL") ||
	       !g_ascii_strcasecmp(definition->mask, "ANY");
}

/* What the event means alone; by a name, if one of its masks is the same. */
static const struct op_definition *find_default(GArray *siblings)
{
	const struct op_definition *best = definition_at(siblings, 0);

	for (unsigned i = 1; i < siblings->len; i++)
		if (generality(definition_at(siblings, i)) > generality(best))
			best = definition_at(siblings, i);
	for (unsigned i = 0; !best->mask && i < siblings->len; i++) {
		const struct op_definition *each = definition_at(siblings, i);

		if (each->mask && each->config == best->config && each->config1 == best->config1)
			best = each;
	}
	return best;
}

/* Vendors describe only masks, and what they say of one is not true of the others. */
static const char *describe_event(const GArray *siblings, const struct op_definition *lead)
{
	if (lead->event_description)
		return lead->event_description;
	return siblings->len == 1 ? lead->description : "What its unit mask selects";
}

/* Adds a line with the masks that share the code of @lead, which is its default. */
static void add_line(op_table_builder *builder, GArray *siblings, const struct op_definition *lead)
{
	struct op_mask_entry usual = entry_of(builder, lead);
	bool unmasked = siblings->len == 1 && !usual.name && !usual.value;
	struct op_unit_mask *mask =
		op_event_table_add_mask(builder->table, unmasked ? OP_NO_MASK_NAME : lead->event);
	struct op_table_event line = {
		.name = lead->event,
		.description = describe_event(siblings, lead),
		.code = code_of(builder, lead),
		.counters = lead->counters,
		.minimum = MINIMUM_COUNT,
		.mask = mask,
	};
	bool combines = true;

	for (unsigned i = 0; i < siblings->len; i++) {
		const struct op_definition *each = definition_at(siblings, i);
		struct op_mask_entry entry = entry_of(builder, each);

		if (code_of(builder, each) != line.code || (!each->mask && each != lead) ||
		    (entry.name && op_unit_mask_find(mask, entry.name)))
			continue;
		entry.description = unmasked ? OP_NO_UNIT_MASK : entry.description;
		combines &= !entry.extra && !entry.config && !entry.config1;
		line.counters = each->counters ? line.counters | each->counters : 0;
		g_array_append_val(mask->entries, entry);
	}
	mask->type = combines ? OP_MASK_BITMASK : OP_MASK_EXCLUSIVE;
	mask->type = mask->entries->len == 1 ? OP_MASK_MANDATORY : mask->type;
	mask->default_name = usual.name;
	mask->default_value = usual.value;
	g_array_append_val(builder->table->events, line);
}

static bool has_line(const op_event_table *table, unsigned from, uint32_t code)
{
	while (from < table->events->len && op_table_line(table, from)->code != code)
		from++;
	return from < table->events->len;
}

const op_event_table *op_table_builder_finish(op_table_builder *builder)
{
	for (unsigned i = 0; i < builder->events->len; i++) {
		GArray *siblings = builder->events->pdata[i];
		unsigned first = builder->table->events->len;

		add_line(builder, siblings, find_default(siblings));
		for (unsigned j = 0; j < siblings->len; j++) {
			const struct op_definition *each = definition_at(siblings, j);

			if (each->mask && !has_line(builder->table, first, code_of(builder, each)))
				add_line(builder, siblings, each);
		}
	}
	return builder->table;
}
