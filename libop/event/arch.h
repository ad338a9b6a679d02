/* What events need to know of the host's architecture.  One arch_*.c is linked. */
#pragma once

#include "libop/event/cpu_type.h"

/* The CPU id in perf's form, or "" if it cannot be told.  The caller frees it. */
char *op_arch_cpuid(void);

/* OProfile's type for $PERF_CPUID, else for this host; the timer type if it has none. */
const struct op_cpu_type *op_arch_host_type(void);
