/* Arm's id is the MIDR register and POWER's the PVR; the kernel shows both. */
#include "libop/event/arch.h"

#include <glib.h>

char *op_arch_cpuid(void)
{
	g_autoptr(GRegex) revision = NULL;
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *cpuinfo = NULL;
	char *midr;

	if (g_file_get_contents("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", &midr,
				NULL, NULL))
		return g_strstrip(midr);
	revision = g_regex_new("\\(pvr (\\w{4}) (\\w{4})\\)", 0, 0, NULL);
	if (g_file_get_contents("/proc/cpuinfo", &cpuinfo, NULL, NULL) &&
	    g_regex_match(revision, cpuinfo, 0, &match))
		return g_match_info_expand_references(match, "\\1\\2", NULL);
	return g_strdup("");
}
