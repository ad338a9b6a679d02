#include "libop/event/pmu_terms.h"

#include <inttypes.h>

#include "libop/event/kernel_files.h"
#include "libutil/error.h"
#include "libutil/nearest.h"
#include "libutil/text.h"

#define WORD_BITS 64

static const char *const config_names[] = { "config", "config1", "config2", "config3", NULL };

struct subject {
	struct op_pmu *pmu;
	struct op_event *event;
	struct op_encoding *encoding;
};

bool op_parse_raw_code(const char *text, uint64_t *config)
{
	return text[0] == 'r' && op_parse_u64(text + 1, 16, config);
}

static char *key_of(const char *term)
{
	return g_strstrip(g_strndup(term, strcspn(term, "=")));
}

/* NULL if it has none. */
static const char *value_of(const char *term)
{
	const char *sign = strchr(term, '=');

	return sign ? sign + 1 + strspn(sign + 1, " \t") : NULL;
}

/* The event of @pmu that @term names, alone or as event=NAME; else NULL. */
static const char *alias_in(struct op_pmu *pmu, const char *term)
{
	if (!pmu || op_find_name(op_pmu_terms(pmu), term))
		return NULL;
	return op_find_name(op_pmu_aliases(pmu),
			    g_str_has_prefix(term, "event=") ? value_of(term) : term);
}

bool op_term_is_foreign(struct op_pmu *pmu, const char *term)
{
	uint64_t config;

	return !value_of(term) && !alias_in(pmu, term) && !op_find_name(op_pmu_terms(pmu), term) &&
	       !op_parse_raw_code(term, &config);
}

static bool refuse_unknown(const struct subject *subject, const char *key, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(GString) known = g_string_new(NULL);

	if (subject->pmu) {
		g_ptr_array_extend(names, (GPtrArray *)op_pmu_terms(subject->pmu), NULL, NULL);
		for (unsigned i = 0; i < names->len; i++)
			g_string_append_printf(known, "%s, ", (char *)names->pdata[i]);
		g_ptr_array_extend(names, (GPtrArray *)op_pmu_aliases(subject->pmu), NULL, NULL);
	}
	op_set_error(
		error, OP_ERROR_INVALID,
		"Unknown term %s for PMU %s; this event takes %sconfig to config3, name and period",
		key, subject->encoding->pmu, known->str);
	op_suggest_names(error, key, names);
	return false;
}

/* A format such as "config:0-7,32-35" takes the value's bits from the lowest up. */
static bool set_field(const struct subject *subject, const char *field, uint64_t value,
		      GError **error)
{
	g_autofree char *format = op_pmu_read(subject->pmu, "format/%s", field);
	g_auto(GStrv) parts = g_strsplit(format ? format : "", ":", 2);
	int word = parts[0] && parts[1] ? op_choose(parts[0], config_names, "word", NULL) : -1;
	uint64_t mask, rest = value, *config;

	if (word < 0 || !op_parse_bits(parts[1], WORD_BITS, &mask) || !mask)
		return op_fail(error, OP_ERROR_CORRUPT, "%s/format/%s is not a list of config bits",
			       subject->pmu->directory, field);
	config = &subject->encoding->config[word];
	*config &= ~mask;
	for (uint64_t left = mask; left; left &= left - 1, rest >>= 1)
		*config |= rest & 1 ? left & -left : 0;
	return !rest ||
	       op_fail(error, OP_ERROR_INVALID,
		       "Value %#" PRIx64 " is too big for term %s of PMU %s; the most is %#" PRIx64,
		       value, field, subject->pmu->name,
		       UINT64_MAX >> (WORD_BITS - __builtin_popcountll(mask)));
}

static bool rename_event(struct op_event *event, const char *name, GError **error)
{
	size_t length = name ? strlen(name) : 0;
	size_t quote = length > 1 && name[0] == '\'' && name[length - 1] == '\'';

	if (length == 2 * quote)
		return op_fail(error, OP_ERROR_INVALID, "The term name needs a value");
	g_free(event->name);
	event->name = g_strndup(name + quote, length - 2 * quote);
	return true;
}

static bool apply_term(const struct subject *subject, const char *term, GError **error)
{
	g_autofree char *key = key_of(term);
	const char *text = value_of(term);
	const char *field = subject->pmu ? op_find_name(op_pmu_terms(subject->pmu), key) : NULL;
	int word = op_choose(key, config_names, "word", NULL);
	bool is_period = !g_ascii_strcasecmp(key, "period");
	uint64_t value = 1;

	if (!g_ascii_strcasecmp(key, "name"))
		return rename_event(subject->event, text, error);
	if (!field && !text && op_parse_raw_code(key, &subject->encoding->config[0]))
		return true;
	if (!field && word < 0 && !is_period)
		return refuse_unknown(subject, key, error);
	if ((text ? !op_parse_decimal_or_hex(text, &value) : !field) ||
	    (is_period && (!value || value > INT64_MAX)))
		return op_fail(error, OP_ERROR_INVALID, "Invalid value in term %s", term);
	if (field)
		return set_field(subject, field, value, error);
	*(is_period ? &subject->event->period : &subject->encoding->config[word]) = value;
	return true;
}

static bool has_key(char *const *terms, const char *key)
{
	for (; *terms; terms++) {
		g_autofree char *given = key_of(*terms);

		if (!g_ascii_strcasecmp(given, key))
			return true;
	}
	return false;
}

static bool has_flag(const struct op_pmu *pmu, const char *alias, const char *flag)
{
	g_autofree char *text = op_pmu_read(pmu, "events/%s.%s", alias, flag);

	return text && strcmp(text, "0") != 0;
}

static void take_unit(const struct op_pmu *pmu, const char *alias, struct op_event *event)
{
	g_autofree char *scale = op_pmu_read(pmu, "events/%s.scale", alias);

	g_free(event->unit);
	event->unit = op_pmu_read(pmu, "events/%s.unit", alias);
	event->scale = scale ? g_ascii_strtod(scale, NULL) : 0;
	event->per_package = has_flag(pmu, alias, "per-pkg");
	event->is_snapshot = has_flag(pmu, alias, "snapshot");
}

static bool apply_alias(const struct subject *subject, const char *alias, char *const *given,
			GError **error)
{
	g_autofree char *text = op_pmu_read(subject->pmu, "events/%s", alias);
	g_auto(GStrv) terms = op_split_list(text);

	if (!*terms)
		return op_fail(error, OP_ERROR_CORRUPT, "%s/events/%s has no terms",
			       subject->pmu->directory, alias);
	for (char **term = terms; *term; term++) {
		g_autofree char *key = key_of(*term);

		if (g_strcmp0(value_of(*term), "?") != 0) {
			if (!apply_term(subject, *term, error))
				return false;
		} else if (!has_key(given, key)) {
			return op_fail(error, OP_ERROR_INVALID,
				       "Event %s needs a value for %s, as in %s/%s,%s=1/", alias,
				       key, subject->pmu->name, alias, key);
		}
	}
	take_unit(subject->pmu, alias, subject->event);
	return true;
}

bool op_apply_terms(struct op_pmu *pmu, char *const *terms, struct op_event *event,
		    struct op_encoding *encoding, GError **error)
{
	const struct subject subject = { pmu, event, encoding };
	const char *alias = NULL;

	for (char *const *term = terms; *term; term++) {
		const char *named = alias_in(pmu, *term);

		if (named && alias)
			return op_fail(error, OP_ERROR_INVALID,
				       "%s and %s are two events; give each its own slashes", alias,
				       named);
		alias = named ? named : alias;
	}
	if (alias && !apply_alias(&subject, alias, terms, error))
		return false;
	for (char *const *term = terms; *term; term++)
		if (!alias_in(pmu, *term) && !apply_term(&subject, *term, error))
			return false;
	encoding->leader = pmu ? op_needed_leader(pmu, encoding->config[0]) : 0;
	return true;
}
