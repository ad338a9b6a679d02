#include "libop/convert/unwind_arch.h"

const struct op_unwind_arch *op_unwind_arch(uint64_t abi G_GNUC_UNUSED)
{
	return NULL;
}

uint64_t op_unwind_registers(void)
{
	return 0;
}
