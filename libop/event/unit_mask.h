/* What the number or name of a unit mask selects. */
#pragma once

#include "libop/event/event_table.h"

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
