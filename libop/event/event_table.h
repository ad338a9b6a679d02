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

/* The mask of events that have none, and the description of its one entry. */
#define OP_NO_MASK_NAME "zero"
#define OP_NO_UNIT_MASK "No unit mask"
/* The description of a combination of entries. */
#define OP_SEVERAL_MASKS "multiple flags"

#define OP_MOST_COUNTERS 32

enum op_mask_type {
	OP_MASK_MANDATORY,
	OP_MASK_EXCLUSIVE,
	OP_MASK_BITMASK
};

struct op_mask_entry {
	uint32_t value;
	uint32_t extra;	 /* OP_MASK_* bits; 0 if it has no flags */
	uint64_t config; /* bits of the config that the value and flags cannot hold */
	uint64_t config1;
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
	GArray *events;	  /* of struct op_table_event, in file order */
	GPtrArray *masks; /* of struct op_unit_mask */
	GStringChunk *strings;
} op_event_table;

/* The words for each op_mask_type, then NULL. */
extern const char *const op_mask_type_names[];

static inline struct op_table_event *op_table_line(const op_event_table *table, unsigned index)
{
	return &g_array_index(table->events, struct op_table_event, index);
}

static inline struct op_mask_entry *op_mask_entry(const struct op_unit_mask *mask, unsigned index)
{
	return &g_array_index(mask->entries, struct op_mask_entry, index);
}

static inline bool op_unit_mask_is_listed(const struct op_unit_mask *mask)
{
	return strcmp(mask->name, OP_NO_MASK_NAME) != 0;
}

/* Whether it has one entry, without a name. */
static inline bool op_unit_mask_is_fixed(const struct op_unit_mask *mask)
{
	return mask->type == OP_MASK_MANDATORY && !op_mask_entry(mask, 0)->name;
}

op_event_table *op_event_table_new(void);
void op_event_table_free(op_event_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_event_table, op_event_table_free)

/* A copy of @text that lives as long as @table.  NULL stays NULL. */
const char *op_event_table_keep(op_event_table *table, const char *text);
/* An empty mask that @table owns. */
struct op_unit_mask *op_event_table_add_mask(op_event_table *table, const char *name);

/* The first event with @code, preferring one called @name; NULL if there is none. */
const struct op_table_event *op_event_table_find_code(const op_event_table *table, uint32_t code,
						      const char *name);
