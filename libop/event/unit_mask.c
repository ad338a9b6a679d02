#include <inttypes.h>

#include "libop/event/event_table.h"
#include "libutil/error.h"
#include "libutil/text.h"

static const struct op_mask_entry *entry_at(const struct op_unit_mask *mask, unsigned index)
{
	return &g_array_index(mask->entries, struct op_mask_entry, index);
}

static uint32_t resolved_value(const struct op_mask_entry *entry)
{
	return entry->extra ? entry->extra | (entry->value & 0xff) << 8 : entry->value;
}

static bool resolve_name(const struct op_table_event *event, const char *name, uint32_t *resolved,
			 GError **error)
{
	for (unsigned i = 0; i < event->mask->entries->len; i++) {
		const struct op_mask_entry *entry = entry_at(event->mask, i);

		if (entry->name && !g_ascii_strcasecmp(entry->name, name)) {
			*resolved = resolved_value(entry);
			return true;
		}
	}
	return op_fail(error, OP_ERROR_INVALID, "Cannot find unit mask %s for %s", name,
		       event->name);
}

static bool check_number(const struct op_table_event *event, uint64_t number, GError **error)
{
	unsigned equal = 0;
	uint64_t covered = 0;

	for (unsigned i = 0; i < event->mask->entries->len; i++) {
		uint32_t value = entry_at(event->mask, i)->value;

		equal += value == number;
		covered |= (value & number) == value ? value : 0;
	}
	if (equal > 1)
		return op_fail(error, OP_ERROR_INVALID,
			       "Unit mask (%#" PRIx64 ") is non unique.\n"
			       "Give the unit mask by its name instead.",
			       number);
	if (equal || (event->mask->type == OP_MASK_BITMASK && covered == number))
		return true;
	return op_fail(error, OP_ERROR_INVALID, "Invalid unit mask %#" PRIx64 " for event %s",
		       number, event->name);
}

bool op_unit_mask_resolve(const struct op_table_event *event, const char *text, uint32_t *resolved,
			  GError **error)
{
	const struct op_unit_mask *mask = event->mask;
	uint64_t number = 0;

	if (text && !op_parse_u64(text, 0, &number))
		return resolve_name(event, text, resolved, error);
	/* 0 asks for the default: it holds the place when the modes follow. */
	if (!number && mask->default_name)
		return resolve_name(event, mask->default_name, resolved, error);
	*resolved = number ? number : mask->default_value;
	return !number || check_number(event, number, error);
}

const char *op_unit_mask_describe(const struct op_unit_mask *mask, uint32_t resolved)
{
	for (unsigned i = mask->entries->len; i-- > 0;)
		if (resolved_value(entry_at(mask, i)) == resolved)
			return entry_at(mask, i)->description;
	return "multiple flags";
}
