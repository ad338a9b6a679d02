/* Reads `events` and `unit_masks` files. */
#include "libop/event/table_read.h"

#include "libop/event/unit_mask.h"
#include "libutil/error.h"
#include "libutil/places.h"
#include "libutil/text.h"

#define MAX_INCLUDE_DEPTH 16
#define BLANKS " \t"
#define INCLUDE "include:"

struct place {
	const char *path;
	unsigned line;
};

struct parser {
	op_event_table *table;
	GHashTable *masks; /* by name */
	const char *base, *file_name;
	bool (*parse_line)(struct parser *parser, char *line, GError **error);
	GHashTable *files; /* each path met so far, to whether it is still being read */
	unsigned depth;
	struct place at; /* what an error is blamed on */
	struct op_unit_mask *open_mask;
	struct place opened_at;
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
	return op_event_table_keep(parser->table, g_strstrip(text));
}

static bool has_tag(const char *text, const char *tag)
{
	return !g_ascii_strncasecmp(text, tag, strlen(tag));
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

static struct op_unit_mask *add_mask(struct parser *parser, const char *name)
{
	struct op_unit_mask *mask = op_event_table_add_mask(parser->table, name);

	/* The first of a name counts. */
	if (!g_hash_table_contains(parser->masks, name))
		g_hash_table_insert(parser->masks, (void *)mask->name, mask);
	return mask;
}

static const char *mask_fault(const struct op_unit_mask *mask)
{
	if (!mask->entries->len)
		return "has no entries";
	if (mask->type == OP_MASK_MANDATORY && mask->entries->len > 1)
		return "is mandatory, so it must have exactly one entry";
	if (mask->default_name ? !op_unit_mask_find(mask, mask->default_name) :
				 !op_unit_mask_allows(mask, mask->default_value))
		return "has a default that is not among its entries";
	return NULL;
}

static bool close_mask(struct parser *parser, GError **error)
{
	const struct op_unit_mask *mask = g_steal_pointer(&parser->open_mask);
	const char *fault = mask ? mask_fault(mask) : NULL;

	if (!fault)
		return true;
	parser->at = parser->opened_at;
	return op_fail(error, OP_ERROR_CORRUPT, "unit mask %s %s", mask->name, fault);
}

static bool parse_mask_entry(struct parser *parser, char *line, GError **error)
{
	struct op_mask_entry entry = { 0 };

	if (!parser->open_mask)
		return op_fail(error, OP_ERROR_CORRUPT, "an entry must follow a name: line");
	if (!parse_u32(next_word(&line), 16, &entry.value, error))
		return false;
	if (has_tag(g_strchug(line), "extra:")) {
		if (!op_mask_flags_parse(next_word(&line) + strlen("extra:"), &entry, error))
			return false;
		entry.name = keep(parser, next_word(&line));
		if (!*entry.name)
			return op_fail(error, OP_ERROR_CORRUPT, "a name must follow extra:");
	}
	entry.description = keep(parser, line);
	if (!*entry.description && entry.name)
		entry.description = entry.name;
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
	char *values[TAGS] = { 0 };
	struct op_unit_mask *mask;
	int type;

	/* Entries are told by their number, not their tab, which editors turn into spaces. */
	if (g_ascii_isdigit(*line))
		return parse_mask_entry(parser, line, error);
	if (!parse_tags(&line, tags, values, error) || !close_mask(parser, error))
		return false;
	if (!values[NAME] || !values[TYPE])
		return op_fail(error, OP_ERROR_CORRUPT, "a unit mask needs name: and type:");
	type = op_choose(values[TYPE], op_mask_type_names, "type", error);
	if (type < 0)
		return false;
	parser->opened_at = parser->at;
	parser->open_mask = mask = add_mask(parser, values[NAME]);
	mask->type = type;
	if (!values[DEFAULT])
		return true;
	if (has_tag(values[DEFAULT], "0x"))
		return parse_u32(values[DEFAULT], 16, &mask->default_value, error);
	mask->default_name = keep(parser, values[DEFAULT]);
	return true;
}

/* `a,b` joins masks. */
static const struct op_unit_mask *find_mask(struct parser *parser, char *names, GError **error)
{
	struct op_unit_mask *joined = g_hash_table_lookup(parser->masks, names);
	g_auto(GStrv) parts = NULL;

	if (joined)
		return joined;
	parts = op_split_list(names);
	for (char **name = parts; *name; name++) {
		const struct op_unit_mask *part = g_hash_table_lookup(parser->masks, *name);

		if (!part) {
			joined = NULL;
			break;
		}
		if (joined && (part->type != joined->type || part->type == OP_MASK_MANDATORY)) {
			op_set_error(error, OP_ERROR_CORRUPT,
				     "um:%s must join only bitmasks or only exclusive masks",
				     names);
			return NULL;
		}
		joined = joined ? joined : add_mask(parser, names);
		joined->default_name =
			joined->default_name ? joined->default_name : part->default_name;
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
	uint64_t bits;

	if (!text || !g_ascii_strcasecmp(text, "cpuid"))
		return true;
	if (!op_parse_bits(text, OP_MOST_COUNTERS, &bits))
		return op_fail(error, OP_ERROR_CORRUPT, "counters:%s is not a list of counters",
			       text);
	*counters = bits;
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
	if (!*values[NAME] || strpbrk(values[NAME], "./:,"))
		return op_fail(error, OP_ERROR_CORRUPT,
			       "the name \"%s\" is empty or has one of . / : ,", values[NAME]);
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

static bool parse_file(struct parser *parser, const char *directory, GError **error);

static bool parse_lines(struct parser *parser, const char *path, char **lines, GError **error)
{
	for (unsigned i = 0; lines[i]; i++) {
		char *line = g_strstrip(lines[i]);

		parser->at = (struct place){ path, i + 1 };
		if (!*line || *line == '#')
			continue;
		if (!has_tag(line, INCLUDE)) {
			if (!parser->parse_line(parser, line, error))
				return false;
		} else if (!close_mask(parser, error) ||
			   !parse_file(parser, g_strchug(line + strlen(INCLUDE)), error)) {
			return false;
		}
	}
	return close_mask(parser, error);
}

static bool parse_file(struct parser *parser, const char *directory, GError **error)
{
	g_autofree char *joined =
		g_build_filename(parser->base, directory, parser->file_name, NULL);
	g_autofree char *canonical = g_canonicalize_filename(joined, NULL);
	const char *path = op_event_table_keep(parser->table, canonical);
	g_auto(GStrv) lines = NULL;
	void *being_read;

	if (g_hash_table_lookup_extended(parser->files, path, NULL, &being_read))
		return !being_read ||
		       op_fail(error, OP_ERROR_CORRUPT, "include cycle: %s includes itself", path);
	if (parser->depth == MAX_INCLUDE_DEPTH)
		return op_fail(error, OP_ERROR_CORRUPT,
			       "includes form a cycle or nest more than %d deep",
			       MAX_INCLUDE_DEPTH);
	lines = op_read_lines(path, error);
	g_hash_table_insert(parser->files, (void *)path, parser);
	parser->depth++;
	if (!lines || !parse_lines(parser, path, lines, error))
		return false;
	parser->depth--;
	g_hash_table_insert(parser->files, (void *)path, NULL);
	return true;
}

void op_blame_line(GError **error, const char *path, unsigned line)
{
	g_prefix_error(error, "oprofile: parse error in %s, line %u\n", path, line);
}

const char *op_events_base_override(void)
{
	return op_getenv("OPROFILE_EVENTS_DIR");
}

static char *choose_base(const char *given)
{
	const char *base = given ? given : op_events_base_override();

	return base ? g_strdup(base) : op_data_directory();
}

bool op_event_table_exists(const char *base, const char *directory)
{
	g_autofree char *top = choose_base(base);
	g_autofree char *path = g_build_filename(top, directory, NULL);

	return g_file_test(path, G_FILE_TEST_IS_DIR);
}

bool op_event_files_are_missing(void)
{
	return !op_events_base_override() && !op_event_table_exists(NULL, "");
}

op_event_table *op_event_table_read(const char *base, const char *directory, GError **error)
{
	g_autofree char *top = choose_base(base);
	g_autoptr(op_event_table) table = op_event_table_new();
	g_autoptr(GHashTable) masks = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
	struct parser parser = { .table = table, .masks = masks, .base = top, .files = files };

	parser.file_name = "unit_masks";
	parser.parse_line = parse_mask_line;
	if (parse_file(&parser, directory, error)) {
		parser.file_name = "events";
		parser.parse_line = parse_event_line;
		parser.at.path = NULL;
		if (parse_file(&parser, directory, error))
			return g_steal_pointer(&table);
	}
	if (parser.at.path)
		op_blame_line(error, parser.at.path, parser.at.line);
	return NULL;
}
