#include "libop/event/cpu_model.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "libop/event/arch.h"
#include "libutil/file.h"
#include "libutil/text.h"

#define MIDR_LENGTH 18 /* "0x" and 16 digits */
#define MIDR_REVISION_BITS UINT64_C(0x00f0000f)

/* VENDOR-FAMILY-MODEL-STEPPING, the family in decimal; NULL if @text is not like that. */
static char *x86_id(const char *text)
{
	g_auto(GStrv) parts = g_strsplit(text, "-", -1);
	unsigned count = g_strv_length(parts);
	uint64_t family, model, stepping = 0;

	if (count < 3 || count > 4 || !op_parse_u64(parts[1], 10, &family) ||
	    !op_parse_u64(parts[2], 16, &model) ||
	    (parts[3] && !op_parse_u64(parts[3], 16, &stepping)))
		return NULL;
	return g_strdup_printf("%s-%" PRIu64 "-%" PRIX64 "-%" PRIX64, parts[0], family, model,
			       stepping);
}

char *op_cpuid(const char *given)
{
	const char *chosen = given ? given : g_getenv("PERF_CPUID");
	g_autofree char *text = chosen && *chosen ? g_strdup(chosen) : op_arch_cpuid();
	char *id = x86_id(g_strstrip(text));
	uint64_t midr;

	if (id)
		return id;
	if (strlen(text) == MIDR_LENGTH && op_parse_u64(text, 16, &midr))
		return g_strdup_printf("0x%016" PRIx64, midr & ~MIDR_REVISION_BITS);
	return g_steal_pointer(&text);
}

bool op_cpuid_is_x86(const char *cpuid)
{
	g_autofree char *id = x86_id(cpuid);

	return id;
}

bool op_cpuid_is_valid(const char *cpuid)
{
	uint64_t number;

	return op_cpuid_is_x86(cpuid) || op_parse_u64(cpuid, 16, &number) ||
	       g_str_has_prefix(cpuid, "IBM,");
}

bool op_cpuid_matches(const char *pattern, const char *cpuid)
{
	const int flags = FNM_EXTMATCH | FNM_CASEFOLD;
	const char *dash = strrchr(cpuid, '-');
	g_autofree char *model = dash ? g_strndup(cpuid, dash - cpuid) : NULL;

	return !fnmatch(pattern, cpuid, flags) || (model && !fnmatch(pattern, model, flags));
}

char *op_cpuid_directory(const char *cpuid)
{
	g_autofree char *name = g_strdelimit(g_strdup(cpuid), "/.", '_');

	if (op_cpuid_is_x86(name))
		*strrchr(name, '-') = '\0';
	return g_strconcat("by-id/", name, NULL);
}

const struct op_cpu_model *op_cpu_model_of(const char *cpuid)
{
	const struct op_cpu_model *model = op_cpu_models;

	while (model->pattern && !op_cpuid_matches(model->pattern, cpuid))
		model++;
	return model;
}

const struct op_cpu_model *op_cpu_model_using(const char *directory)
{
	const struct op_cpu_model *last = NULL;

	for (const struct op_cpu_model *model = op_cpu_models; model->pattern; model++)
		if (!g_strcmp0(model->type, directory) || !g_strcmp0(model->spellings, directory) ||
		    !g_strcmp0(model->cores[0].directory, directory))
			last = model;
	return last;
}

const struct op_cpu_type *op_cpu_model_type(const struct op_cpu_model *model)
{
	return model->type ? op_cpu_type_by_name(model->type) : op_cpu_type_by_number(OP_CPU_TIMER);
}

const struct op_cpu_type *op_host_cpu_type(void)
{
	g_autofree char *cpuid = op_cpuid(NULL);

	return op_cpu_model_type(op_cpu_model_of(cpuid));
}

double op_host_mhz(void)
{
	int64_t khz = op_read_number(AT_FDCWD,
				     "/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", 0);
	op_autofd fd = khz > 0 ? -1 : op_open_regular(AT_FDCWD, "/proc/cpuinfo", NULL);
	char first_cpu[1024] = ""; /* the whole file is slow to make on a large host */
	const char *line;

	if (fd < 0 || op_read_fully(fd, first_cpu, sizeof(first_cpu) - 1) < 0)
		return (double)khz / 1000;
	line = strstr(first_cpu, "cpu MHz");
	line = line ? strchr(line, ':') : NULL;
	return line ? g_ascii_strtod(line + 1, NULL) : 0;
}
