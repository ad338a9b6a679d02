/*
 * A file in spellings/ has the names and numbers that OProfile accepts on one CPU type, an event
 * to a line:
 *
 *   NAME CODE MINIMUM COUNTERS TYPE DEFAULT [MASK=]VALUE[/FLAGS]...
 *
 * CODE and VALUE are hexadecimal.  COUNTERS is a digit for each, or "-" for all.  TYPE is the first
 * letter of the mask's type.  DEFAULT and FLAGS are as in unit_masks.
 */
#include "events/generate.h"
#include "libop/event/cpu_model.h"
#include "libop/event/table_read.h"
#include "libop/event/table_write.h"
#include "libop/event/unit_mask.h"
#include "libutil/error.h"
#include "libutil/text.h"

enum field {
	NAME,
	CODE,
	MINIMUM,
	COUNTERS,
	TYPE,
	DEFAULT,
	ENTRIES
};

static const char *name_as_words(op_event_table *table, const char *name)
{
	g_autofree char *words = g_strdelimit(g_ascii_strdown(name, -1), "_", ' ');

	*words = g_ascii_toupper(*words);
	return op_event_table_keep(table, words);
}

/* The entry of @described with the same bits; its line goes to @found. */
static const struct op_mask_entry *same_bits(const op_event_table *described, uint32_t code,
					     const struct op_mask_entry *entry,
					     const struct op_table_event **found)
{
	const uint32_t markers = OP_MASK_PEBS | OP_MASK_EXTRA;

	for (unsigned i = 0; i < described->events->len; i++) {
		*found = op_table_line(described, i);
		for (unsigned j = 0; (*found)->code == code && j < (*found)->mask->entries->len;
		     j++) {
			const struct op_mask_entry *each = op_mask_entry((*found)->mask, j);

			if (each->value == entry->value && !each->config1 &&
			    (each->extra | markers) == (entry->extra | markers))
				return each;
		}
	}
	return NULL;
}

static const char *describe_entry(op_event_table *table, const op_event_table *described,
				  const struct op_table_event *line,
				  const struct op_mask_entry *entry)
{
	const struct op_table_event *twin;
	const struct op_mask_entry *same = same_bits(described, line->code, entry, &twin);
	struct op_mask_choice namesake;

	if (!entry->name && line->mask->type == OP_MASK_MANDATORY && !entry->value)
		return OP_NO_UNIT_MASK;
	if (entry->name &&
	    op_event_table_choose(described, line->name, entry->name, &namesake, NULL))
		return namesake.entry->description;
	if (same)
		return same->name ? same->description : twin->description;
	return entry->name ? name_as_words(table, entry->name) : "See the processor's manual";
}

static const char *describe_event(op_event_table *table, const op_event_table *described,
				  const struct op_table_event *line)
{
	const struct op_table_event *twin;
	const struct op_mask_entry *same;
	struct op_mask_choice namesake;

	if (op_event_table_choose(described, line->name, NULL, &namesake, NULL))
		return namesake.line->description;
	same = same_bits(described, line->code, op_mask_entry(line->mask, 0), &twin);
	if (!same)
		return name_as_words(table, line->name);
	return same->name && line->mask->entries->len == 1 ? same->description : twin->description;
}

static bool parse_entry(op_event_table *table, char *text, struct op_mask_entry *entry,
			GError **error)
{
	char *head = strsep(&text, "/"), *equals = strchr(head, '=');

	entry->value = g_ascii_strtoull(equals ? equals + 1 : head, NULL, 16);
	entry->name = equals ? op_event_table_keep(table, strsep(&head, "=")) : NULL;
	return op_mask_flags_parse(text, entry, error);
}

static bool add_event(op_event_table *table, const op_event_table *described, char **field,
		      GError **error)
{
	struct op_unit_mask *mask;
	struct op_table_event line = { 0 };

	if (g_strv_length(field) <= ENTRIES)
		return op_fail(error, OP_ERROR_CORRUPT, "too few fields");
	line.name = op_event_table_keep(table, field[NAME]);
	line.code = g_ascii_strtoull(field[CODE], NULL, 16);
	line.minimum = g_ascii_strtoull(field[MINIMUM], NULL, 10);
	for (const char *digit = field[COUNTERS]; g_ascii_isdigit(*digit); digit++)
		line.counters |= 1U << (*digit - '0');
	line.mask = mask = op_event_table_add_mask(table, line.name);
	while (mask->type < OP_MASK_BITMASK && *op_mask_type_names[mask->type] != *field[TYPE])
		mask->type++;
	if (mask->type == OP_MASK_MANDATORY && !strcmp(field[ENTRIES], "0"))
		mask->name = OP_NO_MASK_NAME;
	if (g_str_has_prefix(field[DEFAULT], "0x"))
		mask->default_value = g_ascii_strtoull(field[DEFAULT], NULL, 16);
	else
		mask->default_name = op_event_table_keep(table, field[DEFAULT]);
	for (char **text = field + ENTRIES; *text; text++) {
		struct op_mask_entry entry = { 0 };

		if (!parse_entry(table, *text, &entry, error))
			return false;
		entry.description = describe_entry(table, described, &line, &entry);
		g_array_append_val(mask->entries, entry);
	}
	line.description = describe_event(table, described, &line);
	g_array_append_val(table->events, line);
	return true;
}

bool op_generate_spellings(const char *path, const char *base, const char *directory,
			   GError **error)
{
	const char *own = op_cpu_model_using(directory)->cores[0].directory;
	g_autoptr(op_event_table) described = op_event_table_exists(base, own) ?
						      op_event_table_read(base, own, error) :
						      op_event_table_new();
	g_autoptr(op_event_table) table = op_event_table_new();
	g_auto(GStrv) lines = described ? op_read_lines(path, error) : NULL;

	for (unsigned i = 0; lines && lines[i]; i++) {
		g_auto(GStrv) fields = g_strsplit(lines[i], " ", -1);

		if (!add_event(table, described, fields, error)) {
			g_prefix_error(error, "%s:%u: ", path, i + 1);
			return false;
		}
	}
	return lines && op_event_table_save(table, base, directory, error);
}
