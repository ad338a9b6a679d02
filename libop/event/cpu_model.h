/* Which event tables belong to which CPU. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "libop/event/cpu_type.h"

struct op_cpu_model {
	const char *pattern;   /* an extended glob: a regular expression is slow to compile */
	const char *type;      /* the directory of OProfile's type for it; NULL if there is none */
	const char *spellings; /* the type whose table is OProfile's own, if we have that table */
	struct op_core_kind {
		const char *directory; /* NULL if it has no table */
		const char *libpfm4;   /* the table that it is generated from */
		const char *pmu;       /* only on hybrid CPUs */
	} cores[2];
};

/* In the order that they are tried.  The last has no pattern, type or table. */
extern const struct op_cpu_model op_cpu_models[];

/*
 * @given, else $PERF_CPUID, else the host's id; written as perf writes it, with a stepping on x86
 * and no revision on Arm.  The caller frees it.
 */
char *op_cpuid(const char *given);

bool op_cpuid_is_x86(const char *cpuid);
/* Whether @cpuid has the form of an id of any architecture. */
bool op_cpuid_is_valid(const char *cpuid);

/* @pattern must cover all of @cpuid, or all but its stepping. */
bool op_cpuid_matches(const char *pattern, const char *cpuid);

/* The directory of the table for a CPU that has none by op_cpu_models.  The caller frees it. */
char *op_cpuid_directory(const char *cpuid);

/* Never NULL. */
const struct op_cpu_model *op_cpu_model_of(const char *cpuid);
/* The most general model that uses @directory, or NULL. */
const struct op_cpu_model *op_cpu_model_using(const char *directory);

/* The timer type if OProfile would not recognise it. */
const struct op_cpu_type *op_cpu_model_type(const struct op_cpu_model *model);

/* OProfile's type for $PERF_CPUID, else for this host; the timer type if it has none. */
const struct op_cpu_type *op_host_cpu_type(void);

/* The host's speed as OProfile estimates it; 0 if unknown. */
double op_host_mhz(void);
