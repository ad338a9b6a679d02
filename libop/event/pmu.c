#include "libop/event/pmu.h"

#include <fnmatch.h>
#include <unistd.h>

#include "libop/event/kernel_files.h"
#include "libutil/error.h"
#include "libutil/text.h"
#include "libutil/tree.h"

#define UNCORE_PREFIX "uncore_"

/* Instances end in a number or an address; a short hex word, as in amd_df, is neither. */
static char *family_of(const char *name)
{
	const char *bar = strrchr(name, '_');
	size_t length = bar ? strlen(bar + 1) : 0;
	bool numbered = length && (strspn(bar + 1, "0123456789") == length ||
				   (length > 2 && strspn(bar + 1, "0123456789abcdef") == length &&
				    strpbrk(bar, "0123456789")));

	return numbered ? g_strndup(name, bar - name) : g_strdup(name);
}

static void free_pmu(void *data)
{
	struct op_pmu *pmu = data;

	g_free(pmu->name);
	g_free(pmu->directory);
	g_free(pmu->family);
	g_clear_pointer(&pmu->aliases, g_ptr_array_unref);
	g_clear_pointer(&pmu->terms, g_ptr_array_unref);
	g_free(pmu);
}

GPtrArray *op_pmus_new(void)
{
	const char *root = op_getenv("SYSFS_PATH");
	g_autofree char *devices =
		g_build_filename(root ? root : "/sys", "bus/event_source/devices", NULL);
	g_autoptr(GPtrArray) names = op_list_directory(devices, NULL);
	GPtrArray *pmus = g_ptr_array_new_with_free_func(free_pmu);

	for (unsigned i = 0; i < names->len; i++) {
		struct op_pmu *pmu = g_new0(struct op_pmu, 1);

		pmu->name = g_strdup(names->pdata[i]);
		pmu->directory = g_build_filename(devices, pmu->name, NULL);
		pmu->family = family_of(pmu->name);
		g_ptr_array_add(pmus, pmu);
	}
	return pmus;
}

char *op_pmu_read(const struct op_pmu *pmu, const char *format, ...)
{
	g_autofree char *name = NULL;
	va_list arguments;

	va_start(arguments, format);
	name = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return op_read_attribute(pmu->directory, name);
}

uint64_t op_pmu_number(const struct op_pmu *pmu, const char *file, unsigned base,
		       uint64_t otherwise)
{
	g_autofree char *text = op_read_attribute(pmu->directory, file);
	uint64_t number;

	return text && op_parse_u64(text, base, &number) ? number : otherwise;
}

const GPtrArray *op_pmu_aliases(struct op_pmu *pmu)
{
	if (pmu->aliases)
		return pmu->aliases;
	pmu->aliases = op_list_directory(pmu->directory, "events");
	for (unsigned i = pmu->aliases->len; i-- > 0;) {
		const char *dot = strrchr(pmu->aliases->pdata[i], '.');

		if (dot && g_strv_contains(
				   (const char *[]){ "scale", "unit", "per-pkg", "snapshot", NULL },
				   dot + 1))
			g_ptr_array_remove_index(pmu->aliases, i);
	}
	return pmu->aliases;
}

const GPtrArray *op_pmu_terms(struct op_pmu *pmu)
{
	if (!pmu->terms)
		pmu->terms = op_list_directory(pmu->directory, "format");
	return pmu->terms;
}

typedef bool pmu_test(const struct op_pmu *pmu, const char *name);

static GPtrArray *select_pmus(const GPtrArray *pmus, pmu_test *test, const char *name)
{
	GPtrArray *chosen = g_ptr_array_new();

	for (unsigned i = 0; i < pmus->len; i++)
		if (test(pmus->pdata[i], name))
			g_ptr_array_add(chosen, pmus->pdata[i]);
	return chosen;
}

static bool is_called(const struct op_pmu *pmu, const char *name)
{
	return !g_ascii_strcasecmp(pmu->name, name);
}

static bool fits(const char *own_name, const char *pattern)
{
	return !fnmatch(pattern, own_name, FNM_CASEFOLD) ||
	       (g_str_has_prefix(own_name, UNCORE_PREFIX) &&
		!fnmatch(pattern, own_name + strlen(UNCORE_PREFIX), FNM_CASEFOLD));
}

static bool is_among(const struct op_pmu *pmu, const char *name)
{
	return fits(pmu->name, name) || fits(pmu->family, name);
}

static bool has_alias(const struct op_pmu *pmu, const char *name)
{
	g_autofree char *alias = op_read_attribute(pmu->directory, "alias");
	g_autofree char *family = alias ? family_of(alias) : NULL;

	return alias && (fits(alias, name) || fits(family, name));
}

static bool has_file(const struct op_pmu *pmu, const char *name)
{
	g_autofree char *path = g_build_filename(pmu->directory, name, NULL);

	return !access(path, F_OK);
}

struct op_pmu *op_pmus_get(const GPtrArray *pmus, const char *name)
{
	g_autoptr(GPtrArray) called = select_pmus(pmus, is_called, name);

	return called->len ? called->pdata[0] : NULL;
}

GPtrArray *op_pmus_match(const GPtrArray *pmus, const char *name)
{
	if (op_pmus_get(pmus, name))
		return select_pmus(pmus, is_called, name);
	for (unsigned i = 0; i < pmus->len; i++)
		if (is_among(pmus->pdata[i], name))
			return select_pmus(pmus, is_among, name);
	return select_pmus(pmus, has_alias, name);
}

GPtrArray *op_pmus_of_cores(const GPtrArray *pmus)
{
	return op_pmus_get(pmus, "cpu") ? select_pmus(pmus, is_called, "cpu") :
					  select_pmus(pmus, has_file, "cpus");
}

static bool writes_trace(const struct op_pmu *pmu)
{
	return g_strv_contains(
		(const char *[]){ "intel_pt", "intel_bts", "arm_spe", "cs_etm", NULL },
		pmu->family);
}

struct op_encoding *op_pmu_add_encoding(const struct op_pmu *pmu, struct op_event *event,
					GError **error)
{
	uint64_t type = op_pmu_number(pmu, "type", 10, UINT64_MAX);
	g_autofree char *cores = op_read_attribute(pmu->directory, "cpus");
	g_autofree char *readers = cores ? NULL : op_read_attribute(pmu->directory, "cpumask");
	struct op_encoding *encoding = op_event_add_encoding(event, pmu->name, type, 0);

	if (writes_trace(pmu))
		encoding->kind = OP_PMU_TRACE;
	else if (readers)
		encoding->kind = OP_PMU_SHARED;
	if (cores || readers)
		encoding->cpus = op_parse_ranges(cores ? cores : readers, OP_MOST_CPUS);
	if (type <= UINT32_MAX && (encoding->cpus || (!cores && !readers)))
		return encoding;
	op_set_error(error, OP_ERROR_CORRUPT, "%s: cannot read its %s", pmu->directory,
		     type > UINT32_MAX ? "type" : "list of CPUs");
	return NULL;
}

static char *describe_alias(const struct op_pmu *pmu, const char *alias, unsigned instances)
{
	g_autofree char *terms = op_pmu_read(pmu, "events/%s", alias);
	g_autofree char *unit = op_pmu_read(pmu, "events/%s.unit", alias);
	g_autofree char *identifier = op_read_attribute(pmu->directory, "identifier");
	GString *text = g_string_new(terms);

	if (unit && *unit)
		g_string_append_printf(text, "; in %s", unit);
	if (instances > 1)
		g_string_append_printf(text, "; on %u instances", instances);
	if (identifier)
		g_string_append_printf(text, "; PMU identifier %s", identifier);
	return g_string_free(text, false);
}

static bool is_of_family(const struct op_pmu *pmu, const char *family)
{
	return !strcmp(pmu->family, family);
}

void op_pmus_list_events(const GPtrArray *pmus, op_event_visitor *visit, void *data)
{
	for (unsigned i = 0; i < pmus->len; i++) {
		struct op_pmu *pmu = pmus->pdata[i];
		g_autoptr(GPtrArray) kin = select_pmus(pmus, is_of_family, pmu->family);
		const GPtrArray *aliases = kin->pdata[0] == pmu ? op_pmu_aliases(pmu) : NULL;

		for (unsigned j = 0; aliases && j < aliases->len; j++) {
			const char *alias = aliases->pdata[j];
			g_autofree char *name = g_strdup_printf(
				"%s/%s/", kin->len > 1 ? pmu->family : pmu->name, alias);
			g_autofree char *description = describe_alias(pmu, alias, kin->len);

			visit(name, NULL, description, data);
		}
	}
}
