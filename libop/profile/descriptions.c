/* What events count: as a journal stores it, or else as the table of their CPU type has it. */
#include "libop/event/cpu_type.h"
#include "libop/event/table_read.h"
#include "libop/event/unit_mask.h"
#include "libop/profile/profile.h"

static void free_table(void *table)
{
	if (table)
		op_event_table_free(table);
}

static const op_event_table *table_of(op_profile *profile, uint32_t cpu_type)
{
	const struct op_cpu_type *type = op_cpu_type_by_number(cpu_type);

	if (!type || cpu_type == OP_CPU_TIMER)
		return NULL;
	if (!profile->tables)
		profile->tables = g_hash_table_new_full(NULL, NULL, NULL, free_table);
	if (!g_hash_table_contains(profile->tables, type))
		g_hash_table_insert(profile->tables, (void *)type,
				    op_event_table_read(NULL, type->directory, NULL));
	return g_hash_table_lookup(profile->tables, type);
}

bool op_class_describe(op_profile *profile, const struct op_class *class, const char **event,
		       const char **mask)
{
	const struct op_session_event *stored = &profile->session->events.rows[class->event];
	const struct op_table_event *line;
	const op_event_table *table;

	if (*stored->description) {
		*event = stored->description;
		*mask = class->unit_mask == stored->unit_mask ? stored->mask_description :
								OP_SEVERAL_MASKS;
		return true;
	}
	table = table_of(profile, stored->cpu_type);
	line = table ? op_event_table_find_code(table, stored->code, stored->name) : NULL;
	if (!line)
		return false;
	*event = line->description;
	*mask = op_unit_mask_describe(line->mask, class->unit_mask);
	return true;
}
