/* What events need to know of the host's architecture.  One arch_*.c is linked. */
#pragma once

/* The CPU id in perf's form, or "" if it cannot be told.  The caller frees it. */
char *op_arch_cpuid(void);
