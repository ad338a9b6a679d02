#include "libop/event/cpu_type.h"

#include <glib.h>

#include "libutil/text.h"

/* The numbers are stored in sample files, and OProfile refuses any other. */
static const struct op_cpu_type types[] = {
	{ 0, 2, "i386/ppro", "Pentium Pro" },
	{ 1, 2, "i386/pii", "PII" },
	{ 2, 2, "i386/piii", "PIII" },
	{ 3, 4, "i386/athlon", "Athlon" },
	{ 4, 1, "timer", "CPU with timer interrupt" },
	{ 5, 8, "i386/p4", "P4 / Xeon" },
	{ 6, 4, "x86-64/hammer", "AMD64 processors" },
	{ 7, 4, "i386/p4-ht", "P4 / Xeon with 2 hyper-threads" },
	{ 8, 20, "alpha/ev67", "Alpha EV67" },
	{ 9, 2, "i386/p6_mobile", "Pentium M (P6 core)" },
	{ 10, 3, "arm/xscale1", "ARM/XScale PMU1" },
	{ 11, 5, "arm/xscale2", "ARM/XScale PMU2" },
	{ 12, 8, "ppc64/power4", "ppc64 POWER4" },
	{ 13, 6, "ppc64/power5", "ppc64 POWER5" },
	{ 14, 6, "ppc64/power5+", "ppc64 POWER5+" },
	{ 15, 8, "ppc64/970", "ppc64 970" },
	{ 16, 1, "mips/20K", "MIPS 20K" },
	{ 17, 2, "mips/24K", "MIPS 24K" },
	{ 18, 2, "mips/25K", "MIPS 25K" },
	{ 19, 2, "mips/34K", "MIPS 34K" },
	{ 20, 2, "mips/5K", "MIPS 5K" },
	{ 21, 2, "mips/r10000", "MIPS R10000" },
	{ 22, 4, "mips/r12000", "MIPS R12000" },
	{ 23, 1, "mips/rm7000", "QED RM7000" },
	{ 24, 2, "mips/rm9000", "PMC-Sierra RM9000" },
	{ 25, 4, "mips/sb1", "Sibyte SB1" },
	{ 26, 2, "mips/vr5432", "NEC VR5432" },
	{ 27, 2, "mips/vr5500", "NEC VR5500" },
	{ 28, 4, "ppc/e500", "e500" },
	{ 29, 4, "ppc/e500v2", "e500v2" },
	{ 30, 2, "i386/core", "Core Solo / Duo" },
	{ 31, 6, "ppc/7450", "PowerPC G4" },
	{ 32, 2, "i386/core_2", "Core 2" },
	{ 33, 4, "ppc64/power6", "ppc64 POWER6" },
	{ 34, 8, "ppc64/970MP", "ppc64 970MP" },
	{ 35, 4, "x86-64/family10", "AMD64 family10" },
	{ 36, 2, "arm/mpcore", "ARM 11MPCore" },
	{ 37, 3, "arm/armv6", "ARM V6 PMU" },
	{ 38, 6, "ppc64/power5++", "ppc64 POWER5++" },
	{ 39, 4, "ppc/e300", "e300" },
	{ 40, 5, "arm/armv7", "ARM Cortex-A8" },
	{ 41, 0, "i386/arch_perfmon", "Intel Architectural Perfmon" },
	{ 42, 4, "x86-64/family11h", "AMD64 family11h" },
	{ 43, 6, "ppc64/power7", "ppc64 POWER7" },
	{ 44, 4, "i386/core_i7", "Intel Core/i7" },
	{ 45, 2, "i386/atom", "Intel Atom" },
	{ 46, 2, "mips/loongson2", "Loongson2" },
	{ 47, 4, "i386/nehalem", "Intel Nehalem microarchitecture" },
	{ 48, 7, "arm/armv7-ca9", "ARM Cortex-A9" },
	{ 49, 4, "mips/74K", "MIPS 74K" },
	{ 50, 2, "mips/1004K", "MIPS 1004K" },
	{ 51, 4, "x86-64/family12h", "AMD64 family12h" },
	{ 52, 4, "x86-64/family14h", "AMD64 family14h" },
	{ 53, 6, "x86-64/family15h", "AMD64 family15h" },
	{ 54, 4, "i386/westmere", "Intel Westmere microarchitecture" },
	{ 55, 5, "arm/armv7-scorpion", "ARMv7 Scorpion" },
	{ 56, 5, "arm/armv7-scorpionmp", "ARMv7 ScorpionMP" },
	{ 57, 8, "i386/sandybridge", "Intel Sandy Bridge microarchitecture" },
	{ 58, 2, "tile/tile64", "TILE64" },
	{ 59, 4, "tile/tilepro", "TILEPro" },
	{ 60, 4, "tile/tilegx", "TILE-GX" },
	{ 61, 1, "s390/z10", "IBM System z10" },
	{ 62, 1, "s390/z196", "IBM zEnterprise z196" },
	{ 63, 8, "i386/ivybridge", "Intel Ivy Bridge microarchitecture" },
	{ 64, 3, "arm/armv7-ca5", "ARM Cortex-A5" },
	{ 65, 5, "arm/armv7-ca7", "ARM Cortex-A7" },
	{ 66, 7, "arm/armv7-ca15", "ARM Cortex-A15" },
	{ 67, 4, "i386/haswell", "Intel Haswell microarchitecture" },
	{ 68, 1, "s390/zEC12", "IBM zEnterprise EC12" },
	{ 69, 4, "x86-64/generic", "AMD64 generic" },
	{ 70, 6, "ppc64/architected_events_v1", "IBM Power Architected Events V1" },
	{ 71, 6, "ppc64/power8", "ppc64 POWER8" },
	{ 72, 4, "ppc/e500mc", "e500mc" },
	{ 73, 6, "ppc/e6500", "e6500" },
	{ 74, 2, "i386/silvermont", "Intel Silvermont microarchitecture" },
	{ 75, 5, "arm/armv7-krait", "ARMv7 Krait" },
	{ 76, 6, "arm/armv8-xgene", "APM X-Gene" },
	{ 77, 4, "i386/broadwell", "Intel Broadwell microarchitecture" },
	{ 78, 6, "arm/armv8-ca57", "ARM Cortex-A57" },
	{ 79, 6, "arm/armv8-ca53", "ARM Cortex-A53" },
	{ 80, 4, "i386/skylake", "Intel Skylake microarchitecture" },
	{ 81, 4, "i386/goldmont", "Intel Goldmont microarchitecture" },
	{ 82, 4, "i386/goldmontplus", "Intel Goldmont Plus microarchitecture" },
	{ 83, 1, "s390/z13", "IBM z13" },
	{ 84, 7, "arm/armv7-ca17", "ARM Cortex-A17" },
	{ 85, 6, "ppc64/power9", "ppc64 POWER9" },
	{ 86, 4, "i386/knightslanding", "Intel Knights Landing" },
	{ 87, 6, "arm/armv8-thunderx2", "Cavium ThunderX2" },
};

const struct op_cpu_type *op_cpu_type_by_number(uint64_t number)
{
	return number < G_N_ELEMENTS(types) ? &types[number] : NULL;
}

const struct op_cpu_type *op_cpu_type_by_name(const char *name)
{
	uint64_t number;

	if (op_parse_u64(name, 10, &number))
		return op_cpu_type_by_number(number);
	for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
		if (!g_ascii_strcasecmp(name, types[i].directory))
			return &types[i];
	return NULL;
}
