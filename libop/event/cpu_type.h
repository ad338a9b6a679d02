/* The CPU types that OProfile knows. */
#pragma once

#include <stdint.h>

/* The type of a session whose events come from no CPU's table. */
#define OP_CPU_TIMER 4

struct op_cpu_type {
	uint32_t number, counters;
	const char *directory; /* of its event files */
	const char *pretty_name;
};

/* NULL if there is no such type. */
const struct op_cpu_type *op_cpu_type_by_number(uint64_t number);
/* Takes a directory name or a number. */
const struct op_cpu_type *op_cpu_type_by_name(const char *name);
