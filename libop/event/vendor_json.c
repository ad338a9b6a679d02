#include "libop/event/vendor_json.h"

#include <json.h>

#include "libop/event/table_read.h"
#include "libop/event/x86_config.h"
#include "libutil/error.h"
#include "libutil/text.h"

#define LOAD_LATENCY_MSR 0x3f6
#define PRECISE_ONLY 2 /* a value of "PEBS" */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

/* An event, and the standard one that supplies what it leaves out. */
struct record {
	json_object *own, *standard;
};

/* The fields of an x86 config besides the code. */
static const struct {
	const char *key;
	unsigned shift;
	uint64_t most;
} x86_fields[] = {
	{ "UMask", 8, 0xff },	  { "EdgeDetect", 18, 1 },     { "AnyThread", 21, 1 },
	{ "Invert", 23, 1 },	  { "CounterMask", 24, 0xff }, { "Equal", 36, 1 },
	{ "UMaskExt", 40, 0xff },
};

static void release(void *object)
{
	json_object_put(object);
}

op_vendor_events *op_vendor_events_new(bool x86)
{
	op_vendor_events *events = g_new(op_vendor_events, 1);

	events->builders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)op_table_builder_free);
	events->standard = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release);
	events->x86 = x86;
	return events;
}

void op_vendor_events_free(op_vendor_events *events)
{
	g_hash_table_unref(events->builders);
	g_hash_table_unref(events->standard);
	g_free(events);
}

/* Keys match in any letter case, as they do for perf. */
static json_object *member(json_object *object, const char *wanted)
{
	json_object_iter each;

	if (!json_object_is_type(object, json_type_object))
		return NULL;
	json_object_object_foreachC(object, each)
	{
		if (!g_ascii_strcasecmp(each.key, wanted))
			return each.val;
	}
	return NULL;
}

/* NULL if it is missing or empty. */
static const char *text_of(const struct record *record, const char *key)
{
	json_object *value = member(record->own, key);
	const char *text = json_object_get_string(value ? value : member(record->standard, key));

	return text && *text ? text : NULL;
}

/* 0 if it is missing.  Of a list, such as the two codes of an offcore event, the first counts. */
static bool number_of(const struct record *record, const char *key, uint64_t most, uint64_t *number,
		      GError **error)
{
	const char *text = text_of(record, key);
	g_autofree char *first = text ? g_strstrip(g_strndup(text, strcspn(text, ","))) : NULL;

	*number = 0;
	if (!text || (op_parse_decimal_or_hex(first, number) && *number <= most))
		return true;
	return op_fail(error, OP_ERROR_CORRUPT, "%s \"%s\" is not a number from 0 to %#llx", key,
		       text, (unsigned long long)most);
}

static bool encode_x86(const struct record *record, struct op_definition *definition,
		       GError **error)
{
	uint64_t code, msr, pebs;

	if (!number_of(record, "EventCode", 0xfff, &code, error) ||
	    !number_of(record, "MSRIndex", UINT32_MAX, &msr, error) ||
	    !number_of(record, "MSRValue", UINT64_MAX, &definition->config1, error) ||
	    !number_of(record, "PEBS", UINT8_MAX, &pebs, error))
		return false;
	definition->config = op_x86_config(code, 0, 0);
	definition->precise = pebs == PRECISE_ONLY || msr == LOAD_LATENCY_MSR;
	for (size_t i = 0; i < G_N_ELEMENTS(x86_fields); i++) {
		uint64_t value;

		if (!number_of(record, x86_fields[i].key, x86_fields[i].most, &value, error))
			return false;
		definition->config |= value << x86_fields[i].shift;
	}
	return true;
}

static bool encode(const op_vendor_events *events, const struct record *record,
		   struct op_definition *definition, GError **error)
{
	/* The kernel's files leave out a code of 0. */
	if (!text_of(record, "EventCode") && !text_of(record, "UMask") &&
	    !text_of(record, "Counter"))
		return op_fail(error, OP_ERROR_CORRUPT, "it has no EventCode");
	if (events->x86)
		return encode_x86(record, definition, error);
	return number_of(record, "EventCode", UINT64_MAX, &definition->config, error);
}

/* 0, for any, unless it is a plain list. */
static uint32_t counters_of(const struct record *record)
{
	uint64_t counters;

	op_parse_bits(text_of(record, "Counter"), OP_MOST_COUNTERS, &counters);
	return counters;
}

/* NULL for what the cores do not count. */
static const char *core_pmu(const struct record *record, const char *usual)
{
	static const char *const names[] = { "cpu", "cpu_core", "cpu_atom", "cpu_lowpower", NULL };
	const char *unit = text_of(record, "Unit");
	int index = unit ? op_choose(unit, names, "unit", NULL) : -1;

	if (!unit)
		return usual;
	return index < 0 ? NULL : names[index];
}

static bool add_event(op_vendor_events *events, const struct record *record, const char *pmu,
		      GError **error)
{
	g_autofree char *name = g_strstrip(g_strdup(text_of(record, "EventName")));
	const char *brief = text_of(record, "BriefDescription");
	struct op_definition definition = { .counters = counters_of(record) };
	char *mask = name;

	definition.description = brief ? brief : text_of(record, "PublicDescription");
	definition.description = definition.description ? definition.description : "";
	definition.event = strsep(&mask, ".");
	definition.mask = mask;
	if (!*definition.event || (mask && !*mask))
		return op_fail(error, OP_ERROR_CORRUPT, "its name is not EVENT or EVENT.MASK");
	if (!encode(events, record, &definition, error))
		return false;
	if (!g_hash_table_contains(events->builders, pmu))
		g_hash_table_insert(events->builders, g_strdup(pmu),
				    op_table_builder_new(events->x86));
	op_table_builder_add(g_hash_table_lookup(events->builders, pmu), &definition);
	return true;
}

static bool take_record(op_vendor_events *events, json_object *object, const char *pmu,
			GError **error)
{
	struct record record = { object, NULL };
	const char *standard = text_of(&record, "ArchStdEvent");
	g_autofree char *key = standard ? g_ascii_strdown(standard, -1) : NULL;
	const char *name;

	if (!json_object_is_type(object, json_type_object))
		return op_fail(error, OP_ERROR_CORRUPT, "it is not an object");
	record.standard = key ? g_hash_table_lookup(events->standard, key) : NULL;
	if (key && !record.standard)
		return op_fail(error, OP_ERROR_CORRUPT,
			       "no file beside mapfile.csv defines this ArchStdEvent");
	name = text_of(&record, "EventName");
	if (!pmu) {
		name = name ? name : text_of(&record, "MetricName");
		if (name)
			g_hash_table_insert(events->standard, g_ascii_strdown(name, -1),
					    json_object_get(object));
		return true;
	}
	if (!name)
		return !text_of(&record, "EventCode") ||
		       op_fail(error, OP_ERROR_CORRUPT, "it has no EventName");
	pmu = core_pmu(&record, pmu);
	return !pmu || add_event(events, &record, pmu, error);
}

static void blame(GError **error, const char *path, const char *text, size_t offset)
{
	unsigned line = 1;

	for (size_t i = 0; i < offset && text[i]; i++)
		line += text[i] == '\n';
	op_blame_line(error, path, line);
}

/* json-c keeps no positions, so this finds where element @index of the list of events starts. */
static size_t offset_of_element(const char *text, size_t index)
{
	g_autoptr(json_tokener) tokener = json_tokener_new();
	g_autoptr(GRegex) list = g_regex_new("^\\s*\\[|\"Events\"\\s*:\\s*\\[",
					     G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int start = 0;
	size_t at;

	if (g_regex_match(list, text, 0, &match))
		g_match_info_fetch_pos(match, 0, NULL, &start);
	for (at = start;; at += json_tokener_get_parse_end(tokener)) {
		at += strspn(text + at, ", \t\n");
		if (!index--)
			return at;
		json_tokener_reset(tokener);
		json_object_put(json_tokener_parse_ex(tokener, text + at, -1));
	}
}

static json_object *parse(const char *path, const char *text, GError **error)
{
	g_autoptr(json_tokener) tokener = json_tokener_new();
	g_autoptr(json_object) top = json_tokener_parse_ex(tokener, text, -1);
	enum json_tokener_error status = json_tokener_get_error(tokener);
	size_t end = json_tokener_get_parse_end(tokener), length = strlen(text);

	/* Within a comment, json-c steps past the end and takes the last value for the whole. */
	if (end > length) {
		status = json_tokener_error_parse_eof;
		end = length;
	}
	if (status)
		op_set_error(error, OP_ERROR_CORRUPT, "%s", json_tokener_error_desc(status));
	else if (text[end])
		op_set_error(error, OP_ERROR_CORRUPT, "more text follows the end of the JSON");
	else if (!json_object_is_type(top, json_type_array) &&
		 !json_object_is_type(top, json_type_object))
		op_set_error(error, OP_ERROR_CORRUPT, "this is not a list of events");
	else
		return g_steal_pointer(&top);
	blame(error, path, text, end);
	return NULL;
}

bool op_vendor_events_read(op_vendor_events *events, const char *path, const char *pmu,
			   GError **error)
{
	g_auto(GStrv) lines = op_read_lines(path, error);
	g_autofree char *text = lines ? g_strjoinv("\n", lines) : NULL;
	g_autoptr(json_object) top = text ? parse(path, text, error) : NULL;
	json_object *list = json_object_is_type(top, json_type_array) ? top : member(top, "Events");

	if (!top || !list) /* the kernel's descriptions of metric groups have no list */
		return top;
	if (!json_object_is_type(list, json_type_array)) {
		op_set_error(error, OP_ERROR_CORRUPT, "\"Events\" is not a list");
		blame(error, path, text, 0);
		return false;
	}
	for (size_t i = 0; i < json_object_array_length(list); i++) {
		struct record record = { json_object_array_get_idx(list, i), NULL };
		const char *name = text_of(&record, "EventName");

		if (take_record(events, record.own, pmu, error))
			continue;
		g_prefix_error(error, "event %s: ", name ? name : "without a name");
		blame(error, path, text, offset_of_element(text, i));
		return false;
	}
	return true;
}
