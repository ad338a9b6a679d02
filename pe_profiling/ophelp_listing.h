/* What ophelp lists, apart from how it is written. */
#pragma once

#include <stdio.h>

#include "libop/event/catalog.h"
#include "libop/event/event.h"

struct op_listing_section {
	char *heading; /* NULL for the CPU's own events, which come first */
	const char *pmu;
	op_event_table *table;
	char *remark; /* why it is empty; else NULL */
};

typedef struct op_listing {
	const struct op_cpu_type *type;
	GString *advice;  /* paragraphs for the top */
	GArray *sections; /* of struct op_listing_section */
} op_listing;

enum op_listing_scope {
	OP_LIST_TABLES,
	OP_LIST_MODEL, /* also what the kernel offers on every host */
	OP_LIST_HOST,  /* also this host's PMUs and tracepoints */
};

/* It borrows from the resolver's catalog. */
op_listing *op_listing_new(op_resolver *resolver, enum op_listing_scope scope, GError **error);
void op_listing_free(op_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_listing, op_listing_free)

/* Keeps the events and masks that mention @text, in any letter case.  False if none does. */
bool op_listing_search(op_listing *listing, const char *text);

void op_listing_print(const op_listing *listing, FILE *out);
bool op_listing_print_xml(const op_listing *listing, FILE *out, GError **error);

/* The counters that can count @line, a bit for each. */
uint32_t op_counters_for(const struct op_cpu_type *type, const struct op_table_event *line);
