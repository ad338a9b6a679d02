/*
 * An array of rows that can also be searched by key.  A row's id is its index and never changes,
 * but its address does when a row is added.
 *
 * The key is the leading part of the row: a multiple of 8 bytes, compared as bytes, so it must
 * have no padding.  This is the table of the per-sample path, where it beats GHashTable by
 * allocating nothing per row.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The id of no row. */
#define OP_NONE UINT32_MAX

struct op_table {
	void *rows;
	uint32_t len, capacity;
	uint32_t row_size, key_size;
	uint32_t *slots; /* twice the capacity; 0 where empty; NULL after an append */
};

/* Gives typed access to .rows and .len. */
#define OP_TABLE(type)                      \
	union {                             \
		struct op_table base;       \
		struct {                    \
			typeof(type) *rows; \
			uint32_t len;       \
		};                          \
	}

void op_table_setup(struct op_table *table, size_t row_size, size_t key_size);
void op_table_clear(struct op_table *table);
uint32_t op_table_find_row(const struct op_table *table, const void *key);
uint32_t op_table_intern_row(struct op_table *table, const void *row);
uint32_t op_table_append_row(struct op_table *table, const void *row);

/* The key is every member of @type before @first_value. */
#define op_table_init(table, type, first_value) \
	op_table_setup(&(table)->base, sizeof(type), offsetof(type, first_value))
/* The key is the whole row. */
#define op_table_init_set(table, type) op_table_setup(&(table)->base, sizeof(type), sizeof(type))

/* The id of the row that has @row's key, or OP_NONE. */
#define op_table_find(table, row) op_table_find_row(&(table)->base, 1 ? (row) : (table)->rows)
/* The same, but a copy of @row is added if there is none. */
#define op_table_intern(table, row) op_table_intern_row(&(table)->base, 1 ? (row) : (table)->rows)
/* The same, as a pointer that lasts until the next row is added. */
#define op_table_get(table, row)                                      \
	__extension__({                                               \
		uint32_t op_table_id = op_table_intern((table), row); \
		&(table)->rows[op_table_id];                          \
	})
/* Adds a row whose key is known to be new, with no hashing: the next search indexes all rows. */
#define op_table_append(table, row) op_table_append_row(&(table)->base, 1 ? (row) : (table)->rows)
