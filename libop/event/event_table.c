#include "libop/event/event_table.h"

#define STRING_BLOCK_SIZE 65536

const char *const op_mask_type_names[] = { "mandatory", "exclusive", "bitmask", NULL };

static void free_mask(void *data)
{
	struct op_unit_mask *mask = data;

	g_array_unref(mask->entries);
	g_free(mask);
}

op_event_table *op_event_table_new(void)
{
	op_event_table *table = g_new(op_event_table, 1);

	table->events = g_array_new(false, false, sizeof(struct op_table_event));
	table->masks = g_ptr_array_new_with_free_func(free_mask);
	table->strings = g_string_chunk_new(STRING_BLOCK_SIZE);
	return table;
}

void op_event_table_free(op_event_table *table)
{
	g_array_unref(table->events);
	g_ptr_array_unref(table->masks);
	g_string_chunk_free(table->strings);
	g_free(table);
}

const char *op_event_table_keep(op_event_table *table, const char *text)
{
	return text ? g_string_chunk_insert(table->strings, text) : NULL;
}

struct op_unit_mask *op_event_table_add_mask(op_event_table *table, const char *name)
{
	struct op_unit_mask *mask = g_new0(struct op_unit_mask, 1);

	mask->name = op_event_table_keep(table, name);
	mask->entries = g_array_new(false, false, sizeof(struct op_mask_entry));
	g_ptr_array_add(table->masks, mask);
	return mask;
}

const struct op_table_event *op_event_table_find_code(const op_event_table *table, uint32_t code,
						      const char *name)
{
	const struct op_table_event *first = NULL;

	for (unsigned i = 0; i < table->events->len; i++) {
		const struct op_table_event *event = op_table_line(table, i);

		if (event->code != code)
			continue;
		if (name && !g_ascii_strcasecmp(event->name, name))
			return event;
		first = first ? first : event;
	}
	return first;
}
