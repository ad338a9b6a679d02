/* The executable mappings of one process, or of the kernel. */
#pragma once

#include "libop/convert/code.h"

struct op_mapping {
	uint64_t start, end;
	uint64_t offset; /* the key of its first byte */
	op_code *code;	 /* NULL in an anonymous mapping that has not been hit */
	/* Only for anonymous ones. */
	const char *label;
	uint64_t region_end; /* where it ended before anything was mapped over it */
};

struct op_address_space {
	GArray *mappings; /* by start, and never overlapping */
	unsigned last_found;
	uint64_t stamp; /* for whoever caches what it finds here; every change sets it to 0 */
};

void op_address_space_init(struct op_address_space *space);
void op_address_space_clear(struct op_address_space *space);

/* Makes @space what a child of @parent starts with; NULL empties it. */
void op_address_space_inherit(struct op_address_space *space,
			      const struct op_address_space *parent);

/* The kernel reports no unmapping, so a mapping lasts until another covers it. */
void op_address_space_map(struct op_address_space *space, const struct op_mapping *mapping);
void op_address_space_unmap(struct op_address_space *space, uint64_t start, uint64_t end);

/* NULL if nothing is there.  The pointer lasts until @space changes. */
struct op_mapping *op_address_space_find(struct op_address_space *space, uint64_t address);

static inline uint64_t op_mapping_key(const struct op_mapping *mapping, uint64_t address)
{
	return address - mapping->start + mapping->offset;
}
