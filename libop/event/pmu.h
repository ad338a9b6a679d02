/* The PMUs that the kernel describes in sysfs.  Each file is read only when it is needed. */
#pragma once

#include "libop/event/event.h"

struct op_pmu {
	char *name, *directory;
	char *family;		    /* the name without the number of an instance */
	GPtrArray *aliases, *terms; /* see below */
};

/* An array of struct op_pmu in order of name: all under $SYSFS_PATH, else /sys. */
GPtrArray *op_pmus_new(void);

/* NULL if no PMU has just that name. */
struct op_pmu *op_pmus_get(const GPtrArray *pmus, const char *name);

/* Those that answer to @name: by their own, their family's, their alias or a wildcard. */
GPtrArray *op_pmus_match(const GPtrArray *pmus, const char *name);

/* Those that count in the cores: one for each kind of core, and none without counters. */
GPtrArray *op_pmus_of_cores(const GPtrArray *pmus);

void op_pmus_list_events(const GPtrArray *pmus, op_event_visitor *visit, void *data);

/* The names of its events, and of the terms of its format.  They stay the PMU's. */
const GPtrArray *op_pmu_aliases(struct op_pmu *pmu);
const GPtrArray *op_pmu_terms(struct op_pmu *pmu);

/* The text of the file named by @format in its directory, or NULL.  The caller frees it. */
char *op_pmu_read(const struct op_pmu *pmu, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The number in @file, or @otherwise. */
uint64_t op_pmu_number(const struct op_pmu *pmu, const char *file, unsigned base,
		       uint64_t otherwise);

/* Gives @event an encoding with the type and CPUs of @pmu, and no config yet. */
struct op_encoding *op_pmu_add_encoding(const struct op_pmu *pmu, struct op_event *event,
					GError **error);
