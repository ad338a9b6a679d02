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

/* Puts the place of a fault in a file before the cause that @error gives. */
void op_blame_line(GError **error, const char *path, unsigned line);

/* $OPROFILE_EVENTS_DIR, or NULL. */
const char *op_events_base_override(void);

/* Reads @directory under @base.  NULL means $OPROFILE_EVENTS_DIR, else our data directory. */
op_event_table *op_event_table_read(const char *base, const char *directory, GError **error);
bool op_event_table_exists(const char *base, const char *directory);

static inline op_event_table *op_event_table_load(const char *directory, GError **error)
{
	return op_event_table_read(NULL, directory, error);
}

/* Writes the two files into @directory under @base, making what is missing. */
bool op_event_table_save(const op_event_table *table, const char *base, const char *directory,
			 GError **error);

/* The first event with @code, preferring one called @name; NULL if there is none. */
const struct op_table_event *op_event_table_find_code(const op_event_table *table, uint32_t code,
						      const char *name);

/* An event with one value of its unit mask. */
struct op_mask_choice {
	const struct op_table_event *line;
	const struct op_mask_entry *entry; /* NULL for a combination of entries */
	uint32_t value, extra;
};

/* @text is a number, an entry's name, or NULL for the default. */
bool op_table_line_choose(const struct op_table_event *line, const char *text,
			  struct op_mask_choice *choice, GError **error);

/* Takes the first line called @name that has @mask.  If none is called so, @error is not set. */
bool op_event_table_choose(const op_event_table *table, const char *name, const char *mask,
			   struct op_mask_choice *choice, GError **error);

/* The resolved unit mask. */
uint32_t op_mask_resolved(uint32_t value, uint32_t extra);

/* Whether @text asks for the default.  0 does: it holds the place when the modes follow. */
bool op_mask_is_default(const char *text);

/* In any letter case, and with dots for underscores; NULL if there is none. */
struct op_mask_entry *op_unit_mask_find(const struct op_unit_mask *mask, const char *name);

/* Whether @number is an entry or, in a bitmask, a combination of entries. */
bool op_unit_mask_allows(const struct op_unit_mask *mask, uint64_t number);

const char *op_unit_mask_describe(const struct op_unit_mask *mask, uint32_t resolved);

/* Reads and writes what follows `extra:`. */
bool op_mask_flags_parse(char *text, struct op_mask_entry *entry, GError **error);
void op_mask_flags_format(const struct op_mask_entry *entry, GString *out);
