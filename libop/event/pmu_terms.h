/* What stands between the slashes of pmu/term=value,.../ */
#pragma once

#include "libop/event/pmu.h"

/* Reads a code such as r1a8 or r0x1a8. */
bool op_parse_raw_code(const char *text, uint64_t *config);

/* Whether @term can only be an event from elsewhere: it has no value, and @pmu does not know it. */
bool op_term_is_foreign(struct op_pmu *pmu, const char *term);

/*
 * Sets the configs of @encoding by @terms, and what they say of @event: its name, period and unit.
 * Terms win over those of an alias.  @pmu is NULL if the encoding has no format in sysfs.
 */
bool op_apply_terms(struct op_pmu *pmu, char *const *terms, struct op_event *event,
		    struct op_encoding *encoding, GError **error);

/* The terms that @pmu starts from, with commas between them.  The caller frees them. */
char *op_default_terms(struct op_pmu *pmu);

/* The config of the event that must lead a group with @config in it, or 0. */
uint64_t op_needed_leader(struct op_pmu *pmu, uint64_t config);
