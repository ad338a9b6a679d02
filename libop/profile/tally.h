/* Adds up samples under keys of two words, with a count for each class. */
#pragma once

#include <glib.h>

#include "libutil/table.h"

struct op_tally_key {
	uint64_t major, minor;
};

typedef struct op_tally {
	OP_TABLE(struct op_tally_key) keys;
	GArray *counts;
	unsigned classes;
} op_tally;

void op_tally_init(op_tally *tally, unsigned classes);
void op_tally_clear(op_tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_tally, op_tally_clear)

/* Returns the id of the key; ids count up from 0. */
uint32_t op_tally_add(op_tally *tally, uint64_t major, uint64_t minor, unsigned class,
		      uint64_t samples);

/* The pointer lasts until the next addition. */
static inline const uint64_t *op_tally_counts(const op_tally *tally, uint32_t id)
{
	return &g_array_index(tally->counts, uint64_t, (size_t)id * tally->classes);
}
