/* What Intel's PMUs need that sysfs does not say. */
#include "libop/event/kernel_files.h"
#include "libop/event/pmu_terms.h"

#define USUAL_PERIOD 3
/* Made-up codes that the kernel gives to the pipeline's slots and to their top-down shares. */
#define SLOTS 0x0400
#define FIRST_SHARE 0x8000
#define SHARE_NUMBER 0x0700

/* Of the periods that have a bit in @offered, the usual one, else the next below, else above. */
static int choose_period(uint64_t offered)
{
	int below = g_bit_nth_msf(offered, USUAL_PERIOD + 1);

	return below >= 0 ? below : g_bit_nth_lsf(offered, -1);
}

/* Intel PT is the one PMU whose config does not start as zero. */
char *op_default_terms(struct op_pmu *pmu)
{
	uint64_t mtc_periods, psb_periods;
	GString *terms;

	if (strcmp(pmu->name, "intel_pt") != 0)
		return g_strdup("");
	mtc_periods = op_pmu_number(pmu, "caps/mtc_periods", 16, 0);
	psb_periods = op_pmu_number(pmu, "caps/psb_periods", 16, 0);
	terms = g_string_new("tsc");
	if (mtc_periods && op_pmu_number(pmu, "caps/mtc", 10, 1))
		g_string_append_printf(terms, ",mtc,mtc_period=%d", choose_period(mtc_periods));
	if (psb_periods && op_pmu_number(pmu, "caps/psb_cyc", 10, 1))
		g_string_append_printf(terms, ",psb_period=%d", choose_period(psb_periods));
	if (op_find_name(op_pmu_terms(pmu), "branch"))
		g_string_append(terms, ",pt,branch");
	return g_string_free(terms, false);
}

uint64_t op_needed_leader(struct op_pmu *pmu, uint64_t config)
{
	bool is_share = (config & ~(uint64_t)SHARE_NUMBER) == FIRST_SHARE;

	return is_share && g_str_has_prefix(pmu->name, "cpu") &&
			       op_find_name(op_pmu_aliases(pmu), "slots") ?
		       SLOTS :
		       0;
}
