/* What ophelp lists, apart from how it is written. */
#pragma once

#include <stdio.h>

#include "libop/event/catalog.h"
#include "libop/event/resolver.h"

struct ophelp_listing_section {
	char *heading; /* NULL for the CPU's own events, which come first */
	const char *pmu;
	op_event_table *table;
	char *remark; /* why it is empty; else NULL */
};

typedef struct ophelp_listing {
	const struct op_cpu_type *type;
	GString *advice;  /* paragraphs for the top */
	GArray *sections; /* of struct ophelp_listing_section */
} ophelp_listing;

enum ophelp_listing_scope {
	OPHELP_LIST_TABLES,
	OPHELP_LIST_MODEL, /* also what the kernel offers on every host */
	OPHELP_LIST_HOST,  /* also this host's PMUs and tracepoints */
};

/* It borrows from the resolver's catalog. */
ophelp_listing *ophelp_listing_new(op_resolver *resolver, enum ophelp_listing_scope scope,
				   GError **error);
void ophelp_listing_free(ophelp_listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ophelp_listing, ophelp_listing_free)

/* Keeps the events and masks that mention @text, in any letter case.  False if none does. */
bool ophelp_listing_search(ophelp_listing *listing, const char *text);

void ophelp_listing_print(const ophelp_listing *listing, FILE *out);
bool ophelp_listing_print_xml(const ophelp_listing *listing, FILE *out, GError **error);

/* The counters that can count @line, a bit for each. */
uint32_t ophelp_counters_for(const struct op_cpu_type *type, const struct op_table_event *line);
