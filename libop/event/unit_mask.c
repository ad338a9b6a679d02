#include "libop/event/unit_mask.h"

#include <inttypes.h>

#include "libutil/error.h"
#include "libutil/text.h"

enum flag {
	EDGE,
	PEBS,
	ANY,
	INVERT,
	CMASK,
	CONFIG,
	CONFIG1
};

static const char *const flag_names[] = { "edge",  "pebs",   "any",	"inv",
					  "cmask", "config", "config1", NULL };
static const uint32_t flag_bits[] = { OP_MASK_EDGE, OP_MASK_PEBS, OP_MASK_ANY, OP_MASK_INVERT };

static bool parse_flag(char *text, struct op_mask_entry *entry, GError **error)
{
	int flag = op_choose(strsep(&text, "="), flag_names, "flag", error);
	uint64_t number = 0;

	if (flag < 0)
		return false;
	if (flag < CMASK && text)
		return op_fail(error, OP_ERROR_CORRUPT, "%s takes no value", flag_names[flag]);
	if (flag >= CMASK &&
	    (!text || !op_parse_u64(text, 16, &number) || (flag == CMASK && number > UINT8_MAX)))
		return op_fail(error, OP_ERROR_CORRUPT, "%s= needs a hexadecimal number of %d bits",
			       flag_names[flag], flag == CMASK ? 8 : 64);
	if (flag == CONFIG1)
		entry->config1 = number;
	else if (flag == CONFIG)
		entry->config = number;
	else
		entry->extra |= OP_MASK_EXTRA |
				(flag == CMASK ? number << OP_MASK_CMASK_SHIFT : flag_bits[flag]);
	return true;
}

bool op_mask_flags_parse(char *text, struct op_mask_entry *entry, GError **error)
{
	while (text && *text)
		if (!parse_flag(strsep(&text, ","), entry, error))
			return false;
	return true;
}

void op_mask_flags_format(const struct op_mask_entry *entry, GString *out)
{
	const uint64_t numbers[] = { [CMASK] = entry->extra >> OP_MASK_CMASK_SHIFT,
				     [CONFIG] = entry->config,
				     [CONFIG1] = entry->config1 };
	size_t start = out->len;

	for (int flag = 0; flag_names[flag]; flag++) {
		if (!(flag < CMASK ? entry->extra & flag_bits[flag] : numbers[flag]))
			continue;
		g_string_append(out, out->len > start ? "," : "");
		g_string_append(out, flag_names[flag]);
		if (flag >= CMASK)
			g_string_append_printf(out, "=%" PRIx64, numbers[flag]);
	}
}

uint32_t op_mask_resolved(uint32_t value, uint32_t extra)
{
	return extra ? extra | (value & 0xff) << 8 : value;
}

static char fold(char letter)
{
	return letter == '.' ? '_' : g_ascii_tolower(letter);
}

static bool same_name(const char *a, const char *b)
{
	for (; *a && fold(*a) == fold(*b); a++)
		b++;
	return !*a && !*b;
}

struct op_mask_entry *op_unit_mask_find(const struct op_unit_mask *mask, const char *name)
{
	for (unsigned i = 0; i < mask->entries->len; i++) {
		struct op_mask_entry *entry = op_mask_entry(mask, i);

		if (entry->name && same_name(entry->name, name))
			return entry;
	}
	return NULL;
}

bool op_unit_mask_allows(const struct op_unit_mask *mask, uint64_t number)
{
	uint64_t covered = 0;

	for (unsigned i = 0; i < mask->entries->len; i++) {
		uint32_t value = op_mask_entry(mask, i)->value;

		if (value == number)
			return true;
		covered |= (value & number) == value ? value : 0;
	}
	return mask->type == OP_MASK_BITMASK && covered == number;
}

/* Returns how many entries have that value.  A number never brings an entry's flags along. */
static unsigned choose_number(uint32_t number, struct op_mask_choice *choice)
{
	const struct op_unit_mask *mask = choice->line->mask;
	unsigned equal = 0;

	choice->value = number;
	for (unsigned i = 0; i < mask->entries->len; i++) {
		const struct op_mask_entry *entry = op_mask_entry(mask, i);

		if (entry->value != number)
			continue;
		equal++;
		if (!choice->entry || (choice->entry->extra && !entry->extra))
			choice->entry = entry;
	}
	return equal;
}

bool op_mask_is_default(const char *text)
{
	uint64_t number;

	return !text || (op_parse_u64(text, 0, &number) && !number);
}

bool op_table_line_choose(const struct op_table_event *line, const char *text,
			  struct op_mask_choice *choice, GError **error)
{
	const char *name = op_mask_is_default(text) ? line->mask->default_name : text;
	const struct op_mask_entry *entry = name ? op_unit_mask_find(line->mask, name) : NULL;
	uint64_t number;

	*choice = (struct op_mask_choice){ line, entry, entry ? entry->value : 0,
					   entry ? entry->extra : 0 };
	if (!name)
		choose_number(line->mask->default_value, choice);
	if (!name || entry)
		return true;
	if (!op_parse_u64(name, 0, &number))
		return op_fail(error, OP_ERROR_NOT_FOUND, "Cannot find unit mask %s for %s", name,
			       line->name);
	if (!op_unit_mask_allows(line->mask, number))
		return op_fail(error, OP_ERROR_INVALID,
			       "Invalid unit mask %#" PRIx64 " for event %s", number, line->name);
	if (choose_number(number, choice) > 1)
		return op_fail(error, OP_ERROR_INVALID,
			       "Unit mask (%#" PRIx64 ") is non unique.\n"
			       "Give the unit mask by its name instead.",
			       number);
	return true;
}

bool op_event_table_choose(const op_event_table *table, const char *name, const char *mask,
			   struct op_mask_choice *choice, GError **error)
{
	const struct op_table_event *blamed = NULL;
	uint64_t number = 0;

	for (unsigned i = 0; i < table->events->len; i++) {
		const struct op_table_event *line = op_table_line(table, i);

		if (g_ascii_strcasecmp(line->name, name) != 0)
			continue;
		if (op_table_line_choose(line, mask, choice, NULL))
			return true;
		if (!blamed ||
		    (op_parse_u64(mask, 0, &number) && op_unit_mask_allows(line->mask, number)))
			blamed = line;
	}
	return blamed && op_table_line_choose(blamed, mask, choice, error);
}

const char *op_unit_mask_describe(const struct op_unit_mask *mask, uint32_t resolved)
{
	for (unsigned i = mask->entries->len; i-- > 0;) {
		const struct op_mask_entry *entry = op_mask_entry(mask, i);

		if (op_mask_resolved(entry->value, entry->extra) == resolved)
			return entry->description;
	}
	return OP_SEVERAL_MASKS;
}
