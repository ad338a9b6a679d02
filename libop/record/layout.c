#include "libop/record/layout.h"

static void clear_event(void *data)
{
	struct op_stream_event *event = data;

	g_free(event->name);
	g_free(event->description);
	g_free(event->mask_description);
	g_free(event->format);
}

op_layout *op_layout_new(void)
{
	op_layout *layout = g_new0(op_layout, 1);

	layout->events = g_array_new(false, false, sizeof(struct op_stream_event));
	g_array_set_clear_func(layout->events, clear_event);
	op_table_init(&layout->ids, struct op_event_id, event);
	return layout;
}

void op_layout_free(op_layout *layout)
{
	g_array_unref(layout->events);
	op_table_clear(&layout->ids.base);
	g_free(layout);
}

uint32_t op_layout_add_event(op_layout *layout, const struct op_stream_event *event)
{
	struct op_stream_event copy = *event;

	copy.name = g_strdup(event->name);
	copy.description = g_strdup(event->description);
	copy.mask_description = g_strdup(event->mask_description);
	copy.format = g_strdup(event->format);
	g_array_append_val(layout->events, copy);
	return layout->events->len - 1;
}

void op_layout_add_id(op_layout *layout, uint32_t event, uint64_t id)
{
	struct op_event_id row = { .id = id };

	op_table_get(&layout->ids, &row)->event = event;
}

uint32_t op_layout_find_id(const op_layout *layout, uint64_t id)
{
	struct op_event_id key = { .id = id };
	uint32_t row = op_table_find(&layout->ids, &key);

	return row == OP_NONE ? OP_NONE : layout->ids.rows[row].event;
}
