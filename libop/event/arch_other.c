/* Architectures without event tables: they have the kernel's generic events. */
#include "libop/event/arch.h"

#include <glib.h>

const struct op_cpu_type *op_arch_host_type(void)
{
	return op_cpu_type_by_number(OP_CPU_TIMER);
}

const struct op_cpu_type *op_arch_common_type(void)
{
	return NULL;
}

uint64_t op_arch_raw_config(uint32_t code, uint32_t unit_mask G_GNUC_UNUSED)
{
	return code;
}
