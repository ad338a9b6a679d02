#include "libop/event/arch.h"

#include <cpuid.h>
#include <glib.h>

#include "libop/event/event_table.h"

#define HYGON_EBX 0x6f677948 /* "Hygo" */

const struct op_cpu_type *op_arch_common_type(void)
{
	unsigned eax, ebx, ecx, edx;

	__cpuid(0, eax, ebx, ecx, edx);
	if (ebx == signature_INTEL_ebx)
		return op_cpu_type_by_name("i386/arch_perfmon");
	if (ebx == signature_AMD_ebx || ebx == HYGON_EBX)
		return op_cpu_type_by_name("x86-64/generic");
	return NULL;
}

const struct op_cpu_type *op_arch_host_type(void)
{
	const struct op_cpu_type *type = op_arch_common_type();

	return type ? type : op_cpu_type_by_number(OP_CPU_TIMER);
}

uint64_t op_arch_raw_config(uint32_t code, uint32_t unit_mask)
{
	uint64_t mask = unit_mask & OP_MASK_EXTRA ? unit_mask & ~(OP_MASK_EXTRA | OP_MASK_PEBS) :
						    (unit_mask & 0xff) << 8;

	/* Only AMD has codes above 0xff. */
	return (code & 0xff) | mask | (uint64_t)(code & 0xf00) << 24;
}
