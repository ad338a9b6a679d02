/* The perf_event_attr of a perf.data, in either byte order. */
#include "libop/record/perf_private.h"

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

void op_perf_add_event(op_layout *layout, struct op_cursor attr, struct op_cursor ids)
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
