/* What events need to know of the processor architecture.  One arch_*.c is linked. */
#pragma once

#include "libop/event/cpu_type.h"

/* The timer type if OProfile would not recognise this CPU. */
const struct op_cpu_type *op_arch_host_type(void);

/* The directory of the events that every CPU of this host's kind has, or NULL. */
const struct op_cpu_type *op_arch_common_type(void);

/* The config of a raw event, from its code and resolved unit mask. */
uint64_t op_arch_raw_config(uint32_t code, uint32_t unit_mask);
