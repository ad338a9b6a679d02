/* The event tables of one CPU model, searched in order.  They are read when first needed. */
#pragma once

#include "libop/event/cpu_type.h"
#include "libop/event/event_table.h"

typedef struct op_catalog op_catalog;

/* @cpuid is in perf's form; NULL means $PERF_CPUID, else this host.  Nothing is read yet. */
op_catalog *op_catalog_new(const char *cpuid);
/* For a CPU type's directory or number, or any directory of event files.  NULL if it is neither. */
op_catalog *op_catalog_new_for_type(const char *type);
void op_catalog_free(op_catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_catalog, op_catalog_free)

/* Reads the tables now, if they have not been read. */
bool op_catalog_load(op_catalog *catalog, GError **error);

/* OProfile's name for the CPU: the timer type if it has none. */
const struct op_cpu_type *op_catalog_type(const op_catalog *catalog);

/* An event with its unit mask, on one kind of core.  The catalog owns the strings. */
struct op_catalog_match {
	/* "cpu_core", say, on a hybrid CPU; NULL if the event is for every core PMU. */
	const char *pmu;
	/* As the table spells it; EVENT:MASK if the resolved mask does not tell masks apart. */
	const char *name;
	const char *description, *mask_description;
	const char *mask_name; /* NULL if the mask is only a number */
	uint64_t config, config1;
	uint64_t minimum;   /* the least count to sample with */
	uint32_t unit_mask; /* resolved */
	const struct op_table_event *line;
	/* For sample file headers: the timer type and 0, unless OProfile's table has the event. */
	uint32_t cpu_type, code;
	bool precise; /* it should be sampled with precise_ip */
	bool counts_cycles;
};

/*
 * Finds an event in any letter case.  @mask is a number, a name, or NULL for the default; @name may
 * also be perf's EVENT.MASK.  Returns a GArray of struct op_catalog_match, with one for each kind
 * of core that has the event and none if no table has it.  NULL if a table is broken or the mask is
 * wrong; for a mask name that the event lacks, the error is OP_ERROR_NOT_FOUND.
 */
GArray *op_catalog_find(op_catalog *catalog, const char *name, const char *mask, GError **error);

/* Finds what has the raw @config in the loaded tables, in OProfile's first. */
bool op_catalog_decode(op_catalog *catalog, uint64_t config, struct op_catalog_match *match);

/*
 * Appends borrowed strings to @names, with repeats: the names of the masks of @event or, if that is
 * NULL, of all events.
 */
void op_catalog_names(op_catalog *catalog, const char *event, GPtrArray *names);

/* Whether it has more than what all CPUs of its type share. */
bool op_catalog_has_own_table(op_catalog *catalog);

struct op_catalog_section {
	const char *pmu; /* NULL if it is for every core PMU */
	op_event_table *table;
};

/*
 * All events, as a GArray of struct op_catalog_section: tables that serve the same cores are merged
 * as op_catalog_find() sees them.  The caller frees the tables; the catalog owns their strings.
 */
GArray *op_catalog_sections(op_catalog *catalog, GError **error);
