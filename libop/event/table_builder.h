/* Makes an event table out of a flat list of encodings, such as libpfm4 and vendors publish. */
#pragma once

#include "libop/event/event_table.h"

struct op_definition {
	const char *event;
	const char *mask;	       /* NULL for what the event means alone */
	const char *event_description; /* NULL if only its masks are described */
	const char *description;
	uint64_t config, config1;
	uint32_t counters;
	bool precise; /* it works only with precise sampling */
};

typedef struct op_table_builder op_table_builder;

/* Only x86 configs are taken apart into code, mask and flags. */
op_table_builder *op_table_builder_new(bool x86);
void op_table_builder_free(op_table_builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_table_builder, op_table_builder_free)

/* Copies the strings.  The first definition of a name counts. */
void op_table_builder_add(op_table_builder *builder, const struct op_definition *definition);

/* The table, which the builder owns.  Call it once, after the last definition. */
const op_event_table *op_table_builder_finish(op_table_builder *builder);
