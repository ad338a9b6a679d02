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

static inline bool same_key(const void *a, const void *b, size_t key_size)
{
	for (size_t at = 0; at < key_size; at += sizeof(uint64_t))
		if (word_at(a, at) != word_at(b, at))
			return false;
	return true;
}

/* The bits of a slot that hold an id + 1, which are also those of a slot's index. */
static inline uint32_t id_mask(const struct op_table *table)
{
	return 2 * table->capacity - 1;
}

/* A slot, and the bits of a key's hash that it keeps beside the id. */
struct place {
	uint32_t *slot, tag;
};

/* Where @key is, or belongs.  Tags spare a look at other keys' rows, which are seldom in cache. */
__attribute__((always_inline)) static inline struct place search(const struct op_table *table,
								 const void *key, size_t key_size)
{
	uint32_t mask = id_mask(table), tag;
	uint64_t hash = 0;

	for (size_t at = 0; at < key_size; at += sizeof(uint64_t)) {
		hash ^= word_at(key, at);
		hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
	}
	tag = hash >> 32 & ~mask;
	for (size_t at = hash >> 32;; at++) {
		uint32_t *slot = &table->slots[at & mask];

		if (!*slot || ((*slot & ~mask) == tag &&
			       same_key(key, row_at(table, (*slot & mask) - 1), key_size)))
			return (struct place){ slot, tag };
	}
}

/* The sizes on the per-sample path each get a search without loops over the key. */
static inline struct place place_of(const struct op_table *table, const void *key)
{
	if (table->key_size == sizeof(uint64_t))
		return search(table, key, sizeof(uint64_t));
	if (table->key_size == 2 * sizeof(uint64_t))
		return search(table, key, 2 * sizeof(uint64_t));
	return search(table, key, table->key_size);
}

/* OP_NONE if it is empty. */
static inline uint32_t id_at(const struct op_table *table, struct place place)
{
	return (*place.slot & id_mask(table)) - 1;
}

static inline void fill(struct place place, uint32_t id)
{
	*place.slot = place.tag | (id + 1);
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
		fill(place_of(table, row_at(table, id)), id);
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
	return id_at(table, place_of(table, key));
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
	struct place place;
	uint32_t id;

	if (G_UNLIKELY(!table->slots))
		make_slots(table);
	place = place_of(table, row);
	if (*place.slot)
		return id_at(table, place);
	fill(place, table->len);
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
