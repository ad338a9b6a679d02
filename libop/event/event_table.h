/* The `events` and `unit_masks` files of one CPU type. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bits of a resolved unit mask, which is what sample files are named after. */
#define OP_MASK_EDGE (1U << 18)
#define OP_MASK_PEBS (1U << 19)
#define OP_MASK_ANY (1U << 21)
#define OP_MASK_EXTRA (1U << 22)
#define OP_MASK_INVERT (1U << 23)
#define OP_MASK_CMASK_SHIFT 24

enum op_mask_type {
	OP_MASK_MANDATORY,
	OP_MASK_EXCLUSIVE,
	OP_MASK_BITMASK
};

struct op_mask_entry {
	uint32_t value;
	uint32_t extra;	  /* OP_MASK_* bits; 0 if it has no flags */
	const char *name; /* NULL if it can be chosen only by number */
	const char *description;
};

struct op_unit_mask {
	const char *name;
	enum op_mask_type type;
	uint32_t default_value;
	const char *default_name; /* NULL if the default is a number */
	GArray *entries;	  /* of struct op_mask_entry */
};

struct op_table_event {
	const char *name, *description;
	uint32_t code;
	uint32_t counters; /* a bit for each; 0 for all */
	uint64_t minimum;
	const struct op_unit_mask *mask;
};

typedef struct op_event_table {
	GArray *events; /* of struct op_table_event, in file order */
	GHashTable *masks;
	GStringChunk *strings;
} op_event_table;

/* Reads @directory under $OPROFILE_EVENTS_DIR, else under our data directory. */
op_event_table *op_event_table_load(const char *directory, GError **error);
void op_event_table_free(op_event_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_event_table, op_event_table_free)

/* The first event with @code, preferring one called @name; NULL if there is none. */
const struct op_table_event *op_event_table_find_code(const op_event_table *table, uint32_t code,
						      const char *name);

/*
 * Resolves what the user gave as the unit mask of @event: a number, an entry's name, or NULL for
 * the default.
 */
bool op_unit_mask_resolve(const struct op_table_event *event, const char *text, uint32_t *resolved,
			  GError **error);

const char *op_unit_mask_describe(const struct op_unit_mask *mask, uint32_t resolved);
