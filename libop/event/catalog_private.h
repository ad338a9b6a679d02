#pragma once

#include "libop/event/catalog.h"
#include "libop/event/cpu_model.h"

struct op_catalog_source {
	const char *pmu; /* NULL if it is for every kind of core */
	op_event_table *table;
};

struct op_catalog {
	char *cpuid; /* NULL if the catalog is for a type */
	struct op_cpu_model model;
	GStringChunk *strings;
	/* The rest is set when the tables are read. */
	bool loaded, x86;
	GError *failure;
	op_event_table *spellings; /* OProfile's names and numbers, or NULL */
	GArray *sources;	   /* of struct op_catalog_source, the most trusted first */
	GPtrArray *kinds;	   /* the PMUs of a hybrid CPU's sources; else just NULL */
};

static inline struct op_catalog_source *op_catalog_source(const op_catalog *catalog, unsigned index)
{
	return &g_array_index(catalog->sources, struct op_catalog_source, index);
}
