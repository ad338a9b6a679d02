#include "libop/event/lookup.h"

#include "libop/event/generic.h"
#include "libop/event/kernel_files.h"
#include "libop/event/pmu_terms.h"
#include "libop/event/table_read.h"
#include "libop/event/unit_mask.h"
#include "libutil/error.h"
#include "libutil/nearest.h"
#include "libutil/text.h"

/* What a table's event is sampled with, if it should be precise and no level is given. */
#define USUAL_PRECISE 2

const GPtrArray *op_resolver_pmus(op_resolver *resolver)
{
	if (!resolver->pmus)
		resolver->pmus = op_pmus_new();
	return resolver->pmus;
}

static bool is_generic(uint32_t type)
{
	return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
}

/*
 * Adds @model for the kind of core called @kind, or for every kind.  Where sysfs tells no kinds
 * apart, the cores are the big ones: that is how a hybrid CPU looks with its small ones turned off.
 */
static bool add_for_cores(op_resolver *resolver, const char *kind, const struct op_encoding *model,
			  struct op_event *event, GError **error)
{
	g_autoptr(GPtrArray) cores = op_pmus_of_cores(op_resolver_pmus(resolver));
	bool for_all = !kind || !strcmp(kind, "cpu") ||
		       (!strcmp(kind, "cpu_core") && op_pmus_get(cores, "cpu"));
	unsigned first = event->encodings->len;

	for (unsigned i = 0; i < cores->len; i++) {
		const struct op_pmu *pmu = cores->pdata[i];

		if ((for_all || !strcmp(kind, pmu->name)) &&
		    !op_pmu_add_encoding(pmu, event, error))
			return false;
	}
	if (event->encodings->len == first) {
		struct op_encoding *absent =
			op_event_add_encoding(event, kind ? kind : "cpu", PERF_TYPE_RAW, 0);

		if (!for_all && (cores->len || strcmp(kind, "cpu_core") != 0))
			absent->cpus = g_array_new(false, false, sizeof(int));
	}
	for (unsigned i = first; i < event->encodings->len; i++) {
		struct op_encoding *encoding = op_event_encoding(event, i);

		memcpy(encoding->config, model->config, sizeof(model->config));
		encoding->precise = model->precise;
		if (is_generic(model->type) && cores->len > 1)
			encoding->config[0] |= (uint64_t)encoding->type << PERF_PMU_TYPE_SHIFT;
		if (is_generic(model->type))
			encoding->type = model->type;
	}
	return true;
}

static bool from_generic(op_resolver *resolver, const struct op_generic_event *generic,
			 struct op_event *event, GError **error)
{
	const struct op_encoding model = { .type = generic->type, .config = { generic->config } };

	op_event_describe(event, generic->name, generic->description, NULL);
	event->counts_cycles =
		generic->type == PERF_TYPE_HARDWARE && generic->config == PERF_COUNT_HW_CPU_CYCLES;
	if (generic->type == PERF_TYPE_SOFTWARE)
		return op_event_add_encoding(event, "software", generic->type, generic->config);
	return add_for_cores(resolver, NULL, &model, event, error);
}

static bool from_matches(op_resolver *resolver, const GArray *matches, struct op_event *event,
			 GError **error)
{
	for (unsigned i = 0; i < matches->len; i++) {
		const struct op_catalog_match *match =
			&g_array_index(matches, struct op_catalog_match, i);
		const struct op_encoding model = { .type = PERF_TYPE_RAW,
						   .config = { match->config, match->config1 },
						   .precise = match->precise ? USUAL_PRECISE : 0 };

		if (!i) {
			op_event_describe(event, match->name, match->description,
					  match->mask_description);
			event->unit_mask = match->unit_mask;
			event->cpu_type = match->cpu_type;
			event->code = match->code;
			event->counts_cycles = match->counts_cycles;
		}
		event->minimum = MAX(event->minimum, match->minimum);
		if (!add_for_cores(resolver, match->pmu, &model, event, error))
			return false;
	}
	return true;
}

static bool add_with_terms(struct op_pmu *pmu, char *const *terms, struct op_event *event,
			   GError **error)
{
	struct op_encoding *encoding = op_pmu_add_encoding(pmu, event, error);
	g_autofree char *usual = op_default_terms(pmu);
	g_auto(GStrv) defaults = op_split_list(usual);

	return encoding && op_apply_terms(pmu, defaults, event, encoding, error) &&
	       op_apply_terms(pmu, terms, event, encoding, error);
}

static GPtrArray *those_with_alias(const GPtrArray *pmus, const char *name)
{
	GPtrArray *owners = g_ptr_array_new();

	for (unsigned i = 0; i < pmus->len; i++)
		if (op_find_name(op_pmu_aliases(pmus->pdata[i]), name))
			g_ptr_array_add(owners, pmus->pdata[i]);
	return owners;
}

/* The cores' event of that name, else that of the instances of one other PMU. */
static bool from_alias(op_resolver *resolver, const char *name, struct op_event *event,
		       GError **error)
{
	g_autoptr(GPtrArray) cores = op_pmus_of_cores(op_resolver_pmus(resolver));
	g_autoptr(GPtrArray) in_cores = those_with_alias(cores, name);
	g_autoptr(GPtrArray) owners =
		those_with_alias(in_cores->len ? cores : resolver->pmus, name);

	for (unsigned i = 0; i < owners->len; i++) {
		struct op_pmu *first = owners->pdata[0], *pmu = owners->pdata[i];
		const char *alias = op_find_name(op_pmu_aliases(pmu), name);
		g_autofree char *term = g_strconcat("event=", alias, NULL);

		if (!in_cores->len && strcmp(pmu->family, first->family) != 0)
			return op_fail(
				error, OP_ERROR_INVALID,
				"Several PMUs have an event %s; choose one, as in %s/%s/ or %s/%s/",
				alias, first->family, alias, pmu->family, alias);
		op_event_describe(event, alias, "Event of a PMU in sysfs", NULL);
		if (!add_with_terms(pmu, (char *[]){ term, NULL }, event, error))
			return false;
	}
	return true;
}

static bool refuse_mask(const char *name, const char *mask, GError **error)
{
	return op_mask_is_default(mask) ||
	       op_fail(error, OP_ERROR_NOT_FOUND, "Cannot find unit mask %s for %s", mask, name);
}

static bool pass_on(GError **failure, GError **error)
{
	g_propagate_error(error, g_steal_pointer(failure));
	return false;
}

/* What the kernel knows by name is found even if no event files are installed. */
static bool from_name(op_resolver *resolver, const char *name, const char *mask,
		      struct op_event *event, GError **error)
{
	struct op_generic_event generic;
	struct op_encoding raw = { .type = PERF_TYPE_RAW };
	g_autoptr(GArray) matches = NULL;
	g_autoptr(GError) failure = NULL;

	if (op_generic_find(name, &generic))
		return refuse_mask(name, mask, error) &&
		       from_generic(resolver, &generic, event, error);
	if (op_parse_raw_code(name, &raw.config[0])) {
		op_event_describe(event, name, "Raw event code", NULL);
		return refuse_mask(name, mask, error) &&
		       add_for_cores(resolver, NULL, &raw, event, error);
	}
	matches = op_catalog_find(resolver->catalog, name, mask, &failure);
	if (matches && matches->len)
		return from_matches(resolver, matches, event, error);
	if (!matches && !op_event_files_are_missing())
		return pass_on(&failure, error);
	if (!g_ascii_strcasecmp(name, OP_CYCLES_NAME) && op_generic_find("cycles", &generic))
		return refuse_mask(name, mask, error) &&
		       from_generic(resolver, &generic, event, error);
	if (!from_alias(resolver, name, event, error))
		return false;
	return event->encodings->len ? refuse_mask(name, mask, error) :
				       matches || pass_on(&failure, error);
}

/* The kernel's generic events have no fields that terms could set. */
static bool adjust(op_resolver *resolver, char *const *terms, struct op_event *event,
		   GError **error)
{
	for (unsigned i = 0; i < event->encodings->len; i++) {
		struct op_encoding *encoding = op_event_encoding(event, i);
		struct op_pmu *pmu = op_pmus_get(op_resolver_pmus(resolver), encoding->pmu);

		if (!op_apply_terms(is_generic(encoding->type) ? NULL : pmu, terms, event, encoding,
				    error))
			return false;
	}
	return true;
}

/* As in cpu_atom/inst_retired.any/: of an event known by its name, the part that @pmus count. */
static bool from_foreign_term(op_resolver *resolver, const GPtrArray *pmus, const char *name,
			      struct op_event *event, GError **error)
{
	if (!from_name(resolver, name, NULL, event, error))
		return false;
	for (unsigned i = event->encodings->len; i-- > 0;)
		if (!op_pmus_get(pmus, op_event_encoding(event, i)->pmu))
			g_ptr_array_remove_index(event->encodings, i);
	event->cpu_type = OP_CPU_TIMER;
	event->code = event->unit_mask = 0;
	return true;
}

static bool from_pmus(op_resolver *resolver, const GPtrArray *pmus, const op_event_spec *spec,
		      struct op_event *event, GError **error)
{
	char **terms = spec->terms;

	if (*terms && op_term_is_foreign(pmus->pdata[0], *terms) &&
	    !from_foreign_term(resolver, pmus, *terms, event, error))
		return false;
	op_event_describe(event, spec->head, "Event of a PMU in sysfs", NULL);
	if (event->encodings->len)
		return adjust(resolver, terms + 1, event, error);
	for (unsigned i = 0; i < pmus->len; i++)
		if (!add_with_terms(pmus->pdata[i], terms, event, error))
			return false;
	return true;
}

static bool refuse_pmu(const GPtrArray *pmus, const char *name, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(GPtrArray) cores = op_pmus_of_cores(pmus);
	bool no_counters = !cores->len && g_str_has_prefix(name, "cpu");

	for (unsigned i = 0; i < pmus->len; i++)
		g_ptr_array_add(names, ((struct op_pmu *)pmus->pdata[i])->name);
	op_set_error(error, OP_ERROR_INVALID, "Cannot find PMU %s%s", name,
		     no_counters ? ": this host has no hardware counters" : "");
	op_suggest_names(error, name, names);
	return false;
}

bool op_look_up(op_resolver *resolver, const op_event_spec *spec, struct op_event *event,
		GError **error)
{
	const char *mask = op_event_spec_mask(spec);
	g_autoptr(GPtrArray) pmus = NULL;

	if (!spec->terms)
		return from_name(resolver, spec->name, mask, event, error);
	pmus = op_pmus_match(op_resolver_pmus(resolver), spec->name);
	if (pmus->len)
		return refuse_mask(spec->head, mask, error) &&
		       from_pmus(resolver, pmus, spec, event, error);
	if (!from_name(resolver, spec->name, mask, event, error))
		return false;
	if (!event->encodings->len)
		return refuse_pmu(resolver->pmus, spec->name, error);
	g_free(event->name);
	event->name = g_strdup(spec->head);
	return adjust(resolver, spec->terms, event, error);
}
