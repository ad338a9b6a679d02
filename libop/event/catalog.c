#include "libop/event/catalog.h"

#include "libop/event/arch.h"

struct op_catalog {
	const struct op_cpu_type *type;
	op_event_table *table;
};

op_catalog *op_catalog_new(const char *cpuid G_GNUC_UNUSED)
{
	op_catalog *catalog = g_new0(op_catalog, 1);

	catalog->type = op_arch_common_type();
	return catalog;
}

void op_catalog_free(op_catalog *catalog)
{
	g_clear_pointer(&catalog->table, op_event_table_free);
	g_free(catalog);
}

static bool load(op_catalog *catalog, GError **error)
{
	if (catalog->type && !catalog->table)
		catalog->table = op_event_table_load(catalog->type->directory, error);
	return catalog->table || !catalog->type;
}

GArray *op_catalog_find(op_catalog *catalog, const char *name, const char *mask, GError **error)
{
	g_autoptr(GArray) matches = g_array_new(false, false, sizeof(struct op_catalog_match));

	if (!load(catalog, error))
		return NULL;
	for (unsigned i = 0; catalog->table && i < catalog->table->events->len; i++) {
		const struct op_table_event *line =
			&g_array_index(catalog->table->events, struct op_table_event, i);
		struct op_catalog_match match = { .name = line->name,
						  .description = line->description,
						  .minimum = line->minimum,
						  .cpu_type = catalog->type->number,
						  .code = line->code };

		if (g_ascii_strcasecmp(line->name, name) != 0)
			continue;
		if (!op_unit_mask_resolve(line, mask, &match.unit_mask, error))
			return NULL;
		match.mask_description = op_unit_mask_describe(line->mask, match.unit_mask);
		match.config = op_arch_raw_config(line->code, match.unit_mask);
		match.precise = match.unit_mask & OP_MASK_PEBS;
		match.counts_cycles = !g_ascii_strcasecmp(name, "CPU_CLK_UNHALTED") ||
				      !g_ascii_strcasecmp(name, "UNHALTED_REFERENCE_CYCLES");
		g_array_append_val(matches, match);
		break;
	}
	return g_steal_pointer(&matches);
}

void op_catalog_names(op_catalog *catalog, const char *event, GPtrArray *names)
{
	if (event || !load(catalog, NULL) || !catalog->table)
		return;
	for (unsigned i = 0; i < catalog->table->events->len; i++)
		g_ptr_array_add(names, (void *)g_array_index(catalog->table->events,
							     struct op_table_event, i)
					       .name);
}
