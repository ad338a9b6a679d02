#include "libop/event/event_table.h"

#include <stdio.h>

#include "libutil/error.h"
#include "libutil/places.h"
#include "libutil/text.h"

#define MAX_INCLUDE_DEPTH 16
#define BLANKS " \t"

struct parser {
	op_event_table *table;
	const char *base, *file_name;
	bool (*parse_line)(struct parser *parser, char *line, GError **error);
	struct op_unit_mask *open_mask;
	unsigned depth;
};

/* Cuts the next word off *@rest; "" at the end of the line. */
static char *next_word(char **rest)
{
	char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);

	*rest = end + (*end != '\0');
	*end = '\0';
	return word;
}

static const char *keep(struct parser *parser, char *text)
{
	return g_string_chunk_insert(parser->table->strings, g_strstrip(text));
}

static bool parse_u32(const char *text, unsigned base, uint32_t *value, GError **error)
{
	uint64_t wide;

	if (!op_parse_u64(text, base, &wide) || wide > UINT32_MAX)
		return op_fail(error, OP_ERROR_CORRUPT, "\"%s\" is not a %s number of 32 bits",
			       text, base == 16 ? "hexadecimal" : "decimal");
	*value = wide;
	return true;
}

/* Reads `tag:value` words into @values, up to a word that starts with a colon. */
static bool parse_tags(char **rest, const char *const *tags, char **values, GError **error)
{
	for (char *word = next_word(rest); *word && *word != ':'; word = next_word(rest)) {
		char *colon = strchr(word, ':');
		int tag;

		if (!colon)
			return op_fail(error, OP_ERROR_CORRUPT, "\"%s\" is not tag:value", word);
		*colon = '\0';
		tag = op_choose(word, tags, "tag", error);
		if (tag < 0)
			return false;
		if (values[tag])
			return op_fail(error, OP_ERROR_CORRUPT, "%s: is given twice", word);
		values[tag] = colon + 1;
	}
	return true;
}

static void free_mask(void *data)
{
	struct op_unit_mask *mask = data;

	g_array_unref(mask->entries);
	g_free(mask);
}

static struct op_unit_mask *add_mask(struct parser *parser, char *name)
{
	struct op_unit_mask *mask = g_new0(struct op_unit_mask, 1);

	mask->name = keep(parser, name);
	mask->entries = g_array_new(false, false, sizeof(struct op_mask_entry));
	g_hash_table_insert(parser->table->masks, (void *)mask->name, mask);
	return mask;
}

static bool parse_flags(const char *text, uint32_t *extra, GError **error)
{
	static const char *const names[] = { "edge", "pebs", "any", "inv", NULL };
	static const uint32_t bits[] = { OP_MASK_EDGE, OP_MASK_PEBS, OP_MASK_ANY, OP_MASK_INVERT };
	g_auto(GStrv) flags = op_split_list(text);

	for (char **flag = flags; *flag; flag++) {
		uint32_t cmask;
		int index;

		*extra |= OP_MASK_EXTRA;
		if (g_str_has_prefix(*flag, "cmask=")) {
			if (!parse_u32(*flag + strlen("cmask="), 16, &cmask, error))
				return false;
			*extra |= cmask << OP_MASK_CMASK_SHIFT;
			continue;
		}
		index = op_choose(*flag, names, "flag", error);
		if (index < 0)
			return false;
		*extra |= bits[index];
	}
	return true;
}

static bool parse_mask_entry(struct parser *parser, char *line, GError **error)
{
	struct op_mask_entry entry = { 0 };

	if (!parse_u32(next_word(&line), 16, &entry.value, error))
		return false;
	if (g_str_has_prefix(g_strchug(line), "extra:")) {
		if (!parse_flags(next_word(&line) + strlen("extra:"), &entry.extra, error))
			return false;
		entry.name = keep(parser, next_word(&line));
	}
	entry.description = keep(parser, line);
	if (!*entry.description && entry.name)
		entry.description = entry.name;
	if (parser->open_mask)
		g_array_append_val(parser->open_mask->entries, entry);
	return true;
}

static bool parse_mask_line(struct parser *parser, char *line, GError **error)
{
	enum {
		NAME,
		TYPE,
		DEFAULT,
		TAGS
	};
	static const char *const tags[] = { "name", "type", "default", NULL };
	static const char *const types[] = { "mandatory", "exclusive", "bitmask", NULL };
	char *values[TAGS] = { 0 };
	struct op_unit_mask *mask;
	int type;

	/* Entries are told by their number, not their tab, which editors turn into spaces. */
	if (g_ascii_isdigit(*line))
		return parse_mask_entry(parser, line, error);
	if (!parse_tags(&line, tags, values, error))
		return false;
	if (!values[NAME] || !values[TYPE])
		return op_fail(error, OP_ERROR_CORRUPT, "a unit mask needs name: and type:");
	type = op_choose(values[TYPE], types, "type", error);
	if (type < 0)
		return false;
	parser->open_mask = NULL;
	if (g_hash_table_contains(parser->table->masks, values[NAME]))
		return true; /* the first of a name counts */
	parser->open_mask = mask = add_mask(parser, values[NAME]);
	mask->type = type;
	if (!values[DEFAULT])
		return true;
	if (!g_ascii_strncasecmp(values[DEFAULT], "0x", 2))
		return parse_u32(values[DEFAULT], 16, &mask->default_value, error);
	mask->default_name = keep(parser, values[DEFAULT]);
	return true;
}

/* `a,b` joins masks. */
static const struct op_unit_mask *find_mask(struct parser *parser, char *names, GError **error)
{
	struct op_unit_mask *joined = g_hash_table_lookup(parser->table->masks, names);
	g_auto(GStrv) parts = NULL;

	if (joined)
		return joined;
	parts = op_split_list(names);
	for (char **name = parts; *name; name++) {
		const struct op_unit_mask *part = g_hash_table_lookup(parser->table->masks, *name);

		if (!part) {
			joined = NULL;
			break;
		}
		joined = joined ? joined : add_mask(parser, names);
		joined->type = part->type;
		joined->default_value |= part->default_value;
		g_array_append_vals(joined->entries, part->entries->data, part->entries->len);
	}
	if (!joined)
		op_set_error(error, OP_ERROR_CORRUPT, "um:%s is not in unit_masks", names);
	return joined;
}

static bool parse_counters(const char *text, uint32_t *counters, GError **error)
{
	g_autoptr(GArray) numbers = NULL;

	if (!text || !g_ascii_strcasecmp(text, "cpuid"))
		return true;
	numbers = op_parse_ranges(text, 32);
	if (!numbers)
		return op_fail(error, OP_ERROR_CORRUPT, "counters:%s is not a list of counters",
			       text);
	for (unsigned i = 0; i < numbers->len; i++)
		*counters |= 1U << g_array_index(numbers, int, i);
	return true;
}

static bool parse_event_line(struct parser *parser, char *line, GError **error)
{
	enum {
		EVENT,
		NAME,
		UM,
		MINIMUM,
		COUNTERS,
		FILTER,
		EXT,
		TAGS
	};
	static const char *const tags[] = { "event",	"name",	  "um",	 "minimum",
					    "counters", "filter", "ext", NULL };
	struct op_table_event event = { 0 };
	char *values[TAGS] = { 0 };
	uint32_t minimum = 0;

	if (!parse_tags(&line, tags, values, error))
		return false;
	if (!values[EVENT] || !values[NAME] || !values[UM])
		return op_fail(error, OP_ERROR_CORRUPT, "an event needs event:, name: and um:");
	if (!parse_u32(values[EVENT], 16, &event.code, error) ||
	    (values[MINIMUM] && !parse_u32(values[MINIMUM], 10, &minimum, error)) ||
	    !parse_counters(values[COUNTERS], &event.counters, error))
		return false;
	event.mask = find_mask(parser, values[UM], error);
	event.minimum = minimum;
	event.name = keep(parser, values[NAME]);
	event.description = keep(parser, line);
	g_array_append_val(parser->table->events, event);
	return event.mask;
}

static bool parse_file(struct parser *parser, const char *directory, GError **error)
{
	g_autofree char *path = g_build_filename(parser->base, directory, parser->file_name, NULL);
	g_auto(GStrv) lines = NULL;

	if (++parser->depth > MAX_INCLUDE_DEPTH)
		return op_fail(error, OP_ERROR_CORRUPT, "%s includes itself", path);
	lines = op_read_lines(path, error);
	if (!lines)
		return false;
	for (unsigned i = 0; lines[i]; i++) {
		char *line = g_strstrip(lines[i]);

		if (!*line || *line == '#')
			continue;
		if (g_str_has_prefix(line, "include:")) {
			if (!parse_file(parser, line + strlen("include:"), error))
				return false;
		} else if (!parser->parse_line(parser, line, error)) {
			g_prefix_error(error, "oprofile: parse error in %s, line %u\n", path,
				       i + 1);
			return false;
		}
	}
	parser->depth--;
	return true;
}

op_event_table *op_event_table_load(const char *directory, GError **error)
{
	const char *chosen = g_getenv("OPROFILE_EVENTS_DIR");
	g_autofree char *base = chosen && *chosen ? g_strdup(chosen) : op_data_directory();
	g_autoptr(op_event_table) table = g_new(op_event_table, 1);
	struct parser masks = { table, base, "unit_masks", parse_mask_line, NULL, 0 };
	struct parser events = { table, base, "events", parse_event_line, NULL, 0 };

	table->events = g_array_new(false, false, sizeof(struct op_table_event));
	table->masks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_mask);
	table->strings = g_string_chunk_new(BUFSIZ);
	if (!parse_file(&masks, directory, error) || !parse_file(&events, directory, error))
		return NULL;
	return g_steal_pointer(&table);
}

void op_event_table_free(op_event_table *table)
{
	g_array_unref(table->events);
	g_hash_table_unref(table->masks);
	g_string_chunk_free(table->strings);
	g_free(table);
}

const struct op_table_event *op_event_table_find_code(const op_event_table *table, uint32_t code,
						      const char *name)
{
	const struct op_table_event *first = NULL;

	for (unsigned i = 0; i < table->events->len; i++) {
		const struct op_table_event *event =
			&g_array_index(table->events, struct op_table_event, i);

		if (event->code != code)
			continue;
		if (name && !g_ascii_strcasecmp(event->name, name))
			return event;
		first = first ? first : event;
	}
	return first;
}
