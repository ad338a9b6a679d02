/* The listing as text and as XML. */
#include <inttypes.h>

#include "libop/event/unit_mask.h"
#include "libutil/xml_writer.h"
#include "pe_profiling/ophelp/ophelp_listing.h"

#define TITLE "oprofile: available events for CPU type \"%s\""
#define LAST_COLUMN 99
#define EVENT_INDENT 8
#define ENTRY_INDENT 14

/* @column counts each word and a space, though the first word may start further along. */
static void append_wrapped(GString *out, unsigned indent, size_t *column, const char *text)
{
	while (*text) {
		size_t length = strcspn(text, " ");

		if (*column + length > LAST_COLUMN) {
			g_string_append_printf(out, "\n%*s", indent, "");
			*column = indent;
		}
		*column += length + 1;
		length += text[length] == ' ';
		g_string_append_len(out, text, (gssize)length);
		text += length;
		text += strspn(text, " ");
	}
}

static void append_mask(GString *out, const struct op_unit_mask *mask)
{
	if (mask->default_name)
		g_string_append_printf(out, "\tUnit masks (default %s)\n", mask->default_name);
	else
		g_string_append_printf(out, "\tUnit masks (default 0x%x)\n", mask->default_value);
	g_string_append(out, "\t----------\n");
	for (unsigned i = 0; i < mask->entries->len; i++) {
		const struct op_mask_entry *entry = op_mask_entry(mask, i);
		g_autofree char *name =
			entry->name ? g_strconcat("(name=", entry->name, ") ", NULL) : NULL;
		size_t column = ENTRY_INDENT;

		g_string_append_printf(out, "\t0x%02x: ", entry->value);
		append_wrapped(out, ENTRY_INDENT, &column, name ? name : "");
		append_wrapped(out, ENTRY_INDENT, &column, entry->description);
		g_string_append_c(out, '\n');
	}
}

static void append_event(GString *out, const struct op_cpu_type *type,
			 const struct op_table_event *line)
{
	bool on_all =
		!line->counters || (uint32_t)__builtin_popcount(line->counters) == type->counters;
	const char *before = "";
	size_t column = EVENT_INDENT;
	char minimum[48];

	g_string_append(out, line->name);
	g_string_append(out, on_all ? ": (counter: all" : ": (counter: ");
	for (int bit = -1; !on_all && (bit = g_bit_nth_lsf(line->counters, bit)) >= 0;
	     before = ", ")
		g_string_append_printf(out, "%s%d", before, bit);
	g_string_append(out, ")\n\t");
	append_wrapped(out, EVENT_INDENT, &column, line->description);
	g_snprintf(minimum, sizeof(minimum), "(min count: %" PRIu64 ")", line->minimum);
	g_string_append_c(out, ' ');
	append_wrapped(out, EVENT_INDENT, &column, minimum);
	g_string_append_c(out, '\n');
	if (op_unit_mask_is_listed(line->mask))
		append_mask(out, line->mask);
}

void ophelp_listing_print(const ophelp_listing *listing, FILE *out)
{
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, TITLE "\n\n%s\n", listing->type->pretty_name, listing->advice->str);
	for (unsigned i = 0; i < listing->sections->len; i++) {
		const struct ophelp_listing_section *section =
			&g_array_index(listing->sections, struct ophelp_listing_section, i);

		if (section->heading && (section->table->events->len || section->remark))
			g_string_append_printf(text, "\n%s\n\n", section->heading);
		if (section->remark)
			g_string_append_printf(text, "%s\n", section->remark);
		for (unsigned j = 0; j < section->table->events->len; j++)
			append_event(text, listing->type, op_table_line(section->table, j));
	}
	fwrite(text->str, 1, text->len, out);
}

static void write_mask(op_xml *xml, const struct op_unit_mask *mask)
{
	const struct op_mask_entry *usual =
		mask->default_name ? op_unit_mask_find(mask, mask->default_name) : NULL;

	op_xml_start(xml, "unit_masks");
	op_xml_number(xml, "default", usual ? usual->value : mask->default_value);
	op_xml_attribute(xml, "default_name", mask->default_name);
	op_xml_attribute(xml, "category", op_mask_type_names[mask->type]);
	for (unsigned i = 0; i < mask->entries->len; i++) {
		const struct op_mask_entry *entry = op_mask_entry(mask, i);

		op_xml_start(xml, "unit_mask");
		op_xml_attribute(xml, "name", entry->name);
		op_xml_number(xml, "mask", entry->value);
		op_xml_attribute(xml, "desc", entry->description);
		op_xml_end(xml);
	}
	op_xml_end(xml);
}

static void write_section(op_xml *xml, const struct op_cpu_type *type,
			  const struct ophelp_listing_section *section)
{
	for (unsigned i = 0; i < section->table->events->len; i++) {
		const struct op_table_event *line = op_table_line(section->table, i);

		op_xml_start(xml, "event");
		op_xml_attribute(xml, "event_name", line->name);
		op_xml_attribute(xml, "desc", line->description);
		op_xml_number(xml, "counter_mask", ophelp_counters_for(type, line));
		op_xml_number(xml, "min_count", line->minimum);
		op_xml_attribute(xml, "pmu", section->pmu);
		if (op_unit_mask_is_listed(line->mask))
			write_mask(xml, line->mask);
		op_xml_end(xml);
	}
}

bool ophelp_listing_print_xml(const ophelp_listing *listing, FILE *out, GError **error)
{
	g_autofree char *title = g_strdup_printf(TITLE, listing->type->pretty_name);
	g_autoptr(op_xml) xml = op_xml_new(out, error);

	if (!xml)
		return false;
	op_xml_start(xml, "help_events");
	op_xml_attribute(xml, "schemaversion", "2.0");
	op_xml_start(xml, "header");
	op_xml_attribute(xml, "title", title);
	op_xml_attribute(xml, "doc", listing->advice->str);
	op_xml_end(xml);
	for (unsigned i = 0; i < listing->sections->len; i++)
		write_section(xml, listing->type,
			      &g_array_index(listing->sections, struct ophelp_listing_section, i));
	op_xml_end(xml);
	return true;
}
