/* Asks libpfm4 for the encoding of each event and mask of each of its core tables. */
#include <perfmon/pfmlib_perf_event.h>

#include "events/generate.h"
#include "libop/event/arch.h"
#include "libop/event/cpu_model.h"
#include "libop/event/table_builder.h"
#include "libop/event/table_read.h"
#include "libop/event/table_write.h"
#include "libutil/error.h"
#include "libutil/text.h"

#if defined(__x86_64__) || defined(__i386__)
#define TABLES_ARE_X86 true
#else
#define TABLES_ARE_X86 false
#endif

/* The modes, the interrupt and the enable bit, and AMD's guest and host: the kernel sets these. */
#define X86_KERNEL_BITS UINT64_C(0x30000530000)

struct conversion {
	const char *table;
	GPtrArray *corrections; /* of GStrv, as in the file */
	op_table_builder *builder;
};

enum correction_field {
	TABLES,
	EVENT,
	MASK,
	CONFIG,
	CONFIG1,
	FIELDS
};

/* Also under libpfm4's other names for the event: @canonical is TABLE::EVENT:MASK:MODIFIERS. */
static void correct(const struct conversion *conversion, const char *canonical,
		    struct op_definition *definition)
{
	const char *mask = definition->mask ? definition->mask : "-";

	for (unsigned i = 0; i < conversion->corrections->len; i++) {
		char **field = conversion->corrections->pdata[i];
		g_auto(GStrv) tables = NULL;
		g_autofree char *prefix = NULL;

		if (!strstr(canonical, field[MASK]) && strcmp(mask, field[MASK]) != 0)
			continue;
		tables = op_split_list(field[TABLES]);
		prefix =
			g_strdup_printf("%s::%s:%s:", conversion->table, field[EVENT], field[MASK]);
		if (!g_strv_contains((const char **)tables, conversion->table))
			continue;
		if (g_str_has_prefix(canonical, prefix) ||
		    (!strcmp(definition->event, field[EVENT]) && !strcmp(mask, field[MASK]))) {
			definition->config = g_ascii_strtoull(field[CONFIG], NULL, 16);
			definition->config1 = g_ascii_strtoull(field[CONFIG1], NULL, 16);
		}
	}
}

/* libpfm4 refuses an event that means nothing without a mask; that is left out. */
static void add(struct conversion *conversion, struct op_definition definition)
{
	g_autofree char *name = g_strconcat(conversion->table, "::", definition.event,
					    definition.mask ? ":" : NULL, definition.mask, NULL);
	g_autofree char *canonical = NULL;
	struct perf_event_attr attr = { 0 };
	pfm_perf_encode_arg_t encoding = { .attr = &attr,
					   .fstr = &canonical,
					   .size = sizeof(encoding) };

	if (pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &encoding))
		return;
	definition.config = attr.config;
	definition.config1 = attr.config1;
	if (TABLES_ARE_X86 && !g_str_has_prefix(conversion->table, "netburst"))
		definition.config &= ~X86_KERNEL_BITS;
	/* Load latency is measured only on precise samples. */
	definition.precise =
		attr.config1 && strstr(canonical, ":ldlat=") && !strstr(canonical, ":ldlat=0");
	correct(conversion, canonical, &definition);
	op_table_builder_add(conversion->builder, &definition);
}

static void add_event(struct conversion *conversion, int index)
{
	pfm_event_info_t event = { .size = sizeof(event) };
	struct op_definition definition = { 0 };
	unsigned masks = 0, defaults = 0;

	if (pfm_get_event_info(index, PFM_OS_NONE, &event))
		return;
	definition.event = event.name;
	definition.event_description = event.desc ? event.desc : "";
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { .size = sizeof(mask) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		definition.mask = mask.name;
		definition.description = mask.desc ? mask.desc : mask.name;
		add(conversion, definition);
		masks++;
		defaults += mask.is_dfl;
	}
	definition.mask = NULL;
	definition.description = "The usual setting";
	if (!masks || defaults)
		add(conversion, definition);
}

/* A table that no CPU id leads to yet can still be chosen with --cpu-type. */
static char *directory_for(const char *table)
{
	for (const struct op_cpu_model *model = op_cpu_models; model->pattern; model++)
		for (size_t i = 0; i < G_N_ELEMENTS(model->cores); i++)
			if (!g_strcmp0(model->cores[i].libpfm4, table))
				return g_strdup(model->cores[i].directory);
	return g_strconcat(TABLES_ARE_X86 ? "x86-64/" : "libpfm4/", table, NULL);
}

static bool convert(const pfm_pmu_info_t *pmu, GPtrArray *corrections, const char *base,
		    const char *directory, GError **error)
{
	g_autoptr(op_table_builder) builder = op_table_builder_new(TABLES_ARE_X86);
	struct conversion conversion = { pmu->name, corrections, builder };

	for (int index = pmu->first_event; index >= 0; index = pfm_get_event_next(index))
		add_event(&conversion, index);
	return op_event_table_save(op_table_builder_finish(builder), base, directory, error);
}

/* libpfm4 tells which table a CPU takes only for the one that it runs on. */
static bool convert_for_host(const pfm_pmu_info_t *pmu, GPtrArray *corrections, const char *base,
			     GError **error)
{
	g_autofree char *host = op_arch_cpuid();
	g_autofree char *cpuid = *host ? op_cpuid(host) : g_strdup("");
	g_autofree char *directory = op_cpuid_directory(cpuid);
	const char *listed = op_cpu_model_of(cpuid)->cores[0].directory;

	return !op_cpuid_is_valid(cpuid) || (listed && op_event_table_exists(base, listed)) ||
	       convert(pmu, corrections, base, directory, error);
}

/* The architectural table is filled in from the build host's CPU; we have our own. */
static bool is_core_table(pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
	return !pfm_get_pmu_info(id, pmu) && pmu->type == PFM_PMU_TYPE_CORE &&
	       id != PFM_PMU_INTEL_X86_ARCH;
}

static bool convert_all(GPtrArray *corrections, const char *base, GError **error)
{
	pfm_pmu_info_t hosts = { 0 };
	unsigned present = 0;

	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };
		g_autofree char *directory = NULL;

		if (!is_core_table(id, &pmu))
			continue;
		directory = directory_for(pmu.name);
		if (!convert(&pmu, corrections, base, directory, error))
			return false;
		if (pmu.is_present) {
			hosts = pmu;
			present++;
		}
	}
	/* Of a hybrid CPU's tables, it does not tell which is for which kind of core. */
	return present != 1 || convert_for_host(&hosts, corrections, base, error);
}

static bool read_corrections(const char *path, GPtrArray *corrections, GError **error)
{
	g_auto(GStrv) lines = op_read_lines(path, error);

	for (unsigned i = 0; lines && lines[i]; i++) {
		g_auto(GStrv) fields = g_strsplit(lines[i], " ", -1);

		if (*lines[i] == '#')
			continue;
		if (g_strv_length(fields) != FIELDS)
			return op_fail(error, OP_ERROR_CORRUPT, "%s:%u: expected %d fields", path,
				       i + 1, FIELDS);
		g_ptr_array_add(corrections, g_steal_pointer(&fields));
	}
	return lines;
}

bool op_generate_from_libpfm4(const char *corrections_path, const char *base, GError **error)
{
	g_autoptr(GPtrArray) corrections =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	pfm_err_t status;

	if (!read_corrections(corrections_path, corrections, error))
		return false;
	g_setenv("LIBPFM_ENCODE_INACTIVE", "1", true);
	g_unsetenv("LIBPFM_FORCE_PMU");
	status = pfm_initialize();
	if (status)
		return op_fail(error, OP_ERROR_UNSUPPORTED, "libpfm4: %s", pfm_strerror(status));
	return convert_all(corrections, base, error);
}
