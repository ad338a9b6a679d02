#include "libop/convert/address_space.h"

#include "libutil/sort.h"

static inline struct op_mapping *at(const struct op_address_space *space, size_t index)
{
	return &g_array_index(space->mappings, struct op_mapping, index);
}

static size_t count_starting_by(const struct op_address_space *space, uint64_t address)
{
	return op_count_up_to(space->mappings->data, space->mappings->len,
			      sizeof(struct op_mapping), address);
}

void op_address_space_init(struct op_address_space *space)
{
	space->mappings = g_array_sized_new(false, false, sizeof(struct op_mapping), 8);
	space->last_found = 0;
	space->stamp = 0;
}

void op_address_space_clear(struct op_address_space *space)
{
	g_array_unref(space->mappings);
}

void op_address_space_inherit(struct op_address_space *space, const struct op_address_space *parent)
{
	space->stamp = 0;
	g_array_set_size(space->mappings, 0);
	if (parent)
		g_array_append_vals(space->mappings, parent->mappings->data, parent->mappings->len);
	for (size_t i = 0; i < space->mappings->len; i++)
		if (at(space, i)->label)
			at(space, i)->code = NULL; /* anonymous images belong to one process */
}

/* Makes sure that no mapping spans @address, and returns the index of the first from there on. */
static size_t split_at(struct op_address_space *space, uint64_t address)
{
	size_t count = count_starting_by(space, address);
	struct op_mapping *below = count ? at(space, count - 1) : NULL, above;

	if (!below || below->end <= address)
		return count;
	if (below->start == address)
		return count - 1;
	above = *below;
	above.offset = op_mapping_key(below, address);
	above.start = below->end = address;
	g_array_insert_val(space->mappings, count, above);
	return count;
}

/* Returns the index at which a mapping of that range would go. */
static size_t vacate(struct op_address_space *space, uint64_t start, uint64_t end)
{
	size_t first = split_at(space, start);

	space->stamp = 0;
	g_array_remove_range(space->mappings, first, split_at(space, end) - first);
	return first;
}

void op_address_space_map(struct op_address_space *space, const struct op_mapping *mapping)
{
	if (mapping->start < mapping->end)
		g_array_insert_vals(space->mappings, vacate(space, mapping->start, mapping->end),
				    mapping, 1);
}

void op_address_space_unmap(struct op_address_space *space, uint64_t start, uint64_t end)
{
	if (start < end)
		vacate(space, start, end);
}

struct op_mapping *op_address_space_find(struct op_address_space *space, uint64_t address)
{
	size_t count;

	if (space->last_found < space->mappings->len) {
		struct op_mapping *last = at(space, space->last_found);

		if (address - last->start < last->end - last->start)
			return last;
	}
	count = count_starting_by(space, address);
	if (!count || address >= at(space, count - 1)->end)
		return NULL;
	space->last_found = count - 1;
	return at(space, count - 1);
}
