#include "libop/event/arch.h"

#include <cpuid.h>
#include <glib.h>

char *op_arch_cpuid(void)
{
	unsigned vendor[3], signature, unused, family, model;

	__cpuid(0, unused, vendor[0], vendor[2], vendor[1]);
	__cpuid(1, signature, unused, unused, unused);
	family = signature >> 8 & 0xf;
	model = signature >> 4 & 0xf;
	if (family >= 6)
		model |= signature >> 12 & 0xf0;
	if (family == 0xf)
		family += signature >> 20 & 0xff;
	return g_strdup_printf("%.12s-%u-%X-%X", (char *)vendor, family, model, signature & 0xf);
}
