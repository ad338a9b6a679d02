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

static unsigned char mirror(unsigned char byte)
{
	unsigned char mirrored = 0;

	for (int bit = 0; bit < 8; bit++)
		mirrored |= (byte >> bit & 1) << (7 - bit);
	return mirrored;
}

/* Bit-fields stay in their bytes, but are laid out from the other end of each. */
static void swap_attr(struct perf_event_attr *attr)
{
	/* The size of each field; 0 for a byte of flags. */
	static const unsigned char sizes[] = { 4, 4, 8, 8, 8, 8, 0, 0, 0, 0, 0, 0, 0, 0,
					       4, 4, 8, 8, 8, 8, 4, 4, 8, 4, 2, 2, 4, 4 };
	unsigned char *field = (unsigned char *)attr;

	for (size_t i = 0; i < sizeof(sizes); field += MAX(sizes[i], 1), i++) {
		unsigned char bytes[sizeof(uint64_t)] = { 0 };

		memcpy(bytes, field, MAX(sizes[i], 1));
		if (!sizes[i])
			*field = mirror(*bytes);
		for (int at = 0; at < sizes[i]; at++)
			field[at] = bytes[sizes[i] - 1 - at];
	}
	attr->precise_ip = mirror(attr->precise_ip) >> 6;
}

void op_layout_read_event(op_layout *layout, struct op_cursor attr, struct op_cursor ids)
{
	struct op_stream_event event = { 0 };
	uint32_t index;

	op_cursor_copy(&attr, &event.attr, MIN(op_cursor_left(&attr), sizeof(event.attr)));
	if (layout->swap)
		swap_attr(&event.attr);
	index = op_layout_add_event(layout, &event);
	while (op_cursor_left(&ids) >= sizeof(uint64_t))
		op_layout_add_id(layout, index, op_cursor_u64(&ids));
}

bool op_layout_is_timed(const op_layout *layout)
{
	const struct perf_event_attr *attr = &op_layout_event(layout, 0)->attr;

	return attr->sample_id_all && attr->sample_type & PERF_SAMPLE_TIME;
}
