#include "libutil/table.h"

#include <glib.h>
#include <string.h>

#define FIRST_CAPACITY 16

static inline uint64_t word_at(const void *key, size_t offset)
{
	uint64_t word;

	memcpy(&word, (const char *)key + offset, sizeof(word));
	return word;
}

static inline char *row_at(const struct op_table *table, uint32_t id)
{
	return (char *)table->rows + (size_t)id * table->row_size;
}

static inline bool same_key(const struct op_table *table, const void *a, const void *b)
{
	for (size_t at = 0; at < table->key_size; at += sizeof(uint64_t))
		if (word_at(a, at) != word_at(b, at))
			return false;
	return true;
}

/* The slot that holds @key, or the empty one where it belongs. */
static inline uint32_t *slot_for(const struct op_table *table, const void *key)
{
	size_t mask = 2 * (size_t)table->capacity - 1;
	uint64_t hash = 0;

	for (size_t at = 0; at < table->key_size; at += sizeof(uint64_t)) {
		hash ^= word_at(key, at);
		hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
	}
	for (size_t at = hash >> 32;; at++) {
		uint32_t *slot = &table->slots[at & mask];

		if (!*slot || same_key(table, key, row_at(table, *slot - 1)))
			return slot;
	}
}

static void reserve(struct op_table *table, uint32_t capacity)
{
	table->capacity = capacity;
	table->rows = g_realloc_n(table->rows, capacity, table->row_size);
	g_clear_pointer(&table->slots, g_free);
}

static void make_slots(struct op_table *table)
{
	table->slots = g_new0(uint32_t, 2 * (size_t)table->capacity);
	for (uint32_t id = 0; id < table->len; id++)
		*slot_for(table, row_at(table, id)) = id + 1;
}

void op_table_setup(struct op_table *table, size_t row_size, size_t key_size)
{
	g_assert(key_size % sizeof(uint64_t) == 0);
	*table = (struct op_table){ .row_size = row_size, .key_size = key_size };
	reserve(table, FIRST_CAPACITY);
	make_slots(table);
}

void op_table_clear(struct op_table *table)
{
	g_free(table->rows);
	g_free(table->slots);
	*table = (struct op_table){ 0 };
}

uint32_t op_table_find_row(const struct op_table *table, const void *key)
{
	if (G_UNLIKELY(!table->slots))
		make_slots((struct op_table *)table);
	return *slot_for(table, key) - 1;
}

static inline uint32_t add_row(struct op_table *table, const void *row)
{
	memcpy(row_at(table, table->len++), row, table->row_size);
	if (table->len == table->capacity)
		reserve(table, 2 * table->capacity);
	return table->len - 1;
}

uint32_t op_table_intern_row(struct op_table *table, const void *row)
{
	uint32_t *slot, id;

	if (G_UNLIKELY(!table->slots))
		make_slots(table);
	slot = slot_for(table, row);
	if (*slot)
		return *slot - 1;
	*slot = table->len + 1;
	id = add_row(table, row);
	/* So that a search, which may be one of several at once, finds nothing to do. */
	if (!table->slots)
		make_slots(table);
	return id;
}

uint32_t op_table_append_row(struct op_table *table, const void *row)
{
	g_clear_pointer(&table->slots, g_free);
	return add_row(table, row);
}
