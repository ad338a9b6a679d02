/* All that the tables of a CPU hold. */
#include "libop/event/catalog_private.h"
#include "libop/event/unit_mask.h"

static void add_names(const op_event_table *table, const char *event, GPtrArray *names)
{
	for (unsigned i = 0; i < table->events->len; i++) {
		const struct op_table_event *line = op_table_line(table, i);

		if (!event)
			g_ptr_array_add(names, (void *)line->name);
		if (!event || g_ascii_strcasecmp(line->name, event) != 0)
			continue;
		for (unsigned j = 0; j < line->mask->entries->len; j++)
			if (op_mask_entry(line->mask, j)->name)
				g_ptr_array_add(names, (void *)op_mask_entry(line->mask, j)->name);
	}
}

void op_catalog_names(op_catalog *catalog, const char *event, GPtrArray *names)
{
	if (!op_catalog_load(catalog, NULL))
		return;
	if (catalog->spellings)
		add_names(catalog->spellings, event, names);
	for (unsigned i = 0; i < catalog->sources->len; i++)
		add_names(op_catalog_source(catalog, i)->table, event, names);
}

static void copy_line(op_event_table *into, const struct op_table_event *line)
{
	struct op_unit_mask *mask = op_event_table_add_mask(into, NULL);
	GArray *entries = mask->entries;
	struct op_table_event copy = *line;

	*mask = *line->mask;
	mask->entries =
		g_array_append_vals(entries, line->mask->entries->data, line->mask->entries->len);
	copy.mask = mask;
	g_array_append_val(into->events, copy);
}

/* The entry of @masks, which one event has, whose place @entry takes; or NULL. */
static struct op_mask_entry *find_place(GPtrArray *masks, const struct op_mask_entry *entry)
{
	const struct op_unit_mask *first = masks->pdata[0];

	for (unsigned i = 0; i < masks->len; i++) {
		struct op_mask_entry *namesake = op_unit_mask_find(masks->pdata[i], entry->name);

		if (namesake)
			return namesake;
	}
	for (unsigned i = 0; i < first->entries->len; i++) {
		struct op_mask_entry *each = op_mask_entry(first, i);

		if (!each->name && each->value == entry->value && !entry->extra)
			return each;
	}
	return NULL;
}

static void merge_entries(GPtrArray *masks, const struct op_unit_mask *better)
{
	struct op_unit_mask *first = masks->pdata[0];

	if (op_unit_mask_is_fixed(first) && op_unit_mask_is_fixed(better)) {
		*op_mask_entry(first, 0) = *op_mask_entry(better, 0);
		first->default_value = better->default_value;
		first->name = better->name;
	}
	for (unsigned i = 0; i < better->entries->len; i++) {
		const struct op_mask_entry *entry = op_mask_entry(better, i);
		struct op_mask_entry *place = entry->name ? find_place(masks, entry) : NULL;
		const char *spelling = place && place->name ? place->name : entry->name;

		if (!entry->name)
			continue;
		if (place) {
			*place = *entry;
			place->name = spelling;
		} else {
			g_array_append_val(first->entries, *entry);
			first->type =
				first->type == OP_MASK_MANDATORY ? OP_MASK_EXCLUSIVE : first->type;
		}
		first->name = better->name; /* so that it is listed, if it was no mask */
	}
}

static void merge(op_event_table *into, const op_event_table *better)
{
	unsigned known = into->events->len;

	for (unsigned i = 0; i < better->events->len; i++) {
		const struct op_table_event *line = op_table_line(better, i);
		g_autoptr(GPtrArray) masks = g_ptr_array_new();

		for (unsigned j = 0; j < known; j++)
			if (!g_ascii_strcasecmp(op_table_line(into, j)->name, line->name))
				g_ptr_array_add(masks, (void *)op_table_line(into, j)->mask);
		if (masks->len)
			merge_entries(masks, line->mask);
		else
			copy_line(into, line);
	}
}

bool op_catalog_has_own_table(op_catalog *catalog)
{
	return op_catalog_load(catalog, NULL) && catalog->sources->len;
}

static void add_section(const op_catalog *catalog, const char *pmu, GArray *sections)
{
	struct op_catalog_section section = { pmu, op_event_table_new() };

	if (!pmu && catalog->spellings)
		merge(section.table, catalog->spellings);
	for (unsigned i = catalog->sources->len; i-- > 0;)
		if (op_catalog_source(catalog, i)->pmu == pmu)
			merge(section.table, op_catalog_source(catalog, i)->table);
	g_array_append_val(sections, section);
}

GArray *op_catalog_sections(op_catalog *catalog, GError **error)
{
	GArray *sections;

	if (!op_catalog_load(catalog, error))
		return NULL;
	sections = g_array_new(false, false, sizeof(struct op_catalog_section));
	add_section(catalog, NULL, sections);
	for (unsigned i = 0; i < catalog->kinds->len; i++)
		if (catalog->kinds->pdata[i])
			add_section(catalog, catalog->kinds->pdata[i], sections);
	return sections;
}
