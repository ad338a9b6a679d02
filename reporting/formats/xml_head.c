#include "libop/event/cpu_type.h"
#include "reporting/formats/xml_report.h"
#include "reporting/request.h"
#include "reporting/text.h"

/* What tells the counts of one thread apart. */
struct subclass {
	uint32_t event, cpu, mask, zero;
};

struct event {
	const char *name;
	uint64_t count;
	const struct op_class *first;
};

typedef OP_TABLE(struct event) event_table;

static uint32_t separated_cpus(const op_profile *profile)
{
	uint32_t count = 0;

	for (unsigned i = 0; i < profile->classes->len; i++)
		if (op_profile_class(profile, i)->cpu != OP_ALL)
			count = MAX(count, op_profile_class(profile, i)->cpu + 1);
	return count;
}

static void start_profile(op_xml_report *report)
{
	const op_profile *profile = report->profile;
	const struct op_run *run =
		op_session_run(profile->session, op_profile_class(profile, 0)->run);
	const struct op_cpu_type *type = op_cpu_type_by_number(run->cpu_type);
	g_auto(GStrv) halves = g_strsplit(type ? type->directory : "unknown", "/", 2);
	g_autoptr(GString) title = g_string_new("opreport ");
	char mhz[G_ASCII_DTOSTR_BUF_SIZE];

	for (const char *const *argument = report->options->arguments; *argument; argument++)
		g_string_append_printf(title, "%s ", *argument);
	op_xml_start(report->xml, "profile");
	op_xml_attribute(report->xml, "schemaversion", "3.1");
	op_xml_attribute(report->xml, "cputype", halves[0]);
	op_xml_attribute(report->xml, "processor", halves[1]);
	if (separated_cpus(profile) > 1)
		op_xml_number(report->xml, "separatedcpus", separated_cpus(profile));
	op_xml_attribute(report->xml, "mhz", g_ascii_formatd(mhz, sizeof(mhz), "%.2f", run->mhz));
	op_xml_attribute(report->xml, "title", title->str);
}

static void write_list(op_xml *xml, const char *name, const char *separator, GStrv items)
{
	g_autofree char *text = items && *items ? g_strjoinv(separator, items) : NULL;

	op_xml_attribute(xml, name, text);
}

static void write_options(op_xml *xml, const struct op_listing_options *listing)
{
	const op_request *request = listing->request;

	op_xml_start(xml, "options");
	write_list(xml, "session", " ", request->words);
	op_xml_attribute(xml, "debuginfo", listing->debug_info ? "true" : NULL);
	op_xml_attribute(xml, "details", listing->details ? "true" : NULL);
	write_list(xml, "imagepath", ",", request->options.image_path);
	op_xml_attribute(xml, "merge", request->merge);
	op_xml_attribute(xml, "excludedependent",
			 request->options.exclude_dependent ? "true" : NULL);
	write_list(xml, "excludesymbols", ",", request->options.exclude_symbols);
	write_list(xml, "includesymbols", ",", request->options.include_symbols);
	op_xml_end(xml);
}

static void write_setup(op_xml_report *report, const event_table *events)
{
	g_autofree uint64_t *periods = op_session_periods(report->profile->session);
	op_xml *xml = report->xml;

	op_xml_start(xml, "setup");
	for (uint32_t i = 0; i < events->len; i++) {
		const struct op_class *class = events->rows[i].first;

		if (op_class_is_timer(report->profile, class)) {
			op_xml_start(xml, "timersetup");
			op_xml_number(xml, "rtcinterrupts", class->count);
		} else {
			op_xml_start(xml, "eventsetup");
			op_xml_number(xml, "id", i);
			op_xml_attribute(xml, "eventname", class->event_name);
			op_xml_number(xml, "unitmask", class->unit_mask);
			op_xml_number(xml, "setupcount", periods[class->event]);
		}
		op_xml_end(xml);
	}
	op_xml_end(xml);
}

static uint32_t event_index(event_table *events, const struct op_class *class)
{
	struct event event = { class->event_name, class->count, class };

	return op_table_intern(events, &event);
}

static bool has_masks(const op_profile *profile)
{
	for (unsigned i = 0; i < profile->classes->len; i++)
		if (op_profile_class(profile, i)->mask_key &&
		    op_profile_class(profile, i)->mask_key != OP_ALL)
			return true;
	return false;
}

static void write_classes(op_xml_report *report, event_table *events)
{
	const op_profile *profile = report->profile;
	bool by_cpu = separated_cpus(profile) > 1, by_mask = has_masks(profile);
	OP_TABLE(struct subclass) known;

	if (!by_cpu && !by_mask && events->len == 1)
		return;
	op_table_init_set(&known, struct subclass);
	op_xml_start(report->xml, "classes");
	for (unsigned i = 0; i < profile->classes->len; i++) {
		const struct op_class *class = op_profile_class(profile, i);
		struct subclass key = { event_index(events, class), class->cpu, class->mask_key,
					0 };
		uint32_t fresh = known.len, id = op_table_intern(&known, &key);
		g_autofree char *name = g_strdup_printf("c%u", id);

		report->class_names[i] = op_session_intern(profile->session, name);
		if (id != fresh)
			continue;
		op_xml_start(report->xml, "class");
		op_xml_attribute(report->xml, "name", name);
		if (by_cpu && key.cpu != OP_ALL)
			op_xml_number(report->xml, "cpu", key.cpu);
		if (events->len > 1)
			op_xml_number(report->xml, "event", key.event);
		if (by_mask)
			op_xml_number(report->xml, "mask", key.mask);
		op_xml_end(report->xml);
	}
	op_xml_end(report->xml);
	op_table_clear(&known.base);
}

void op_xml_write_head(op_xml_report *report)
{
	event_table events;

	op_table_init(&events, struct event, first);
	for (unsigned i = 0; i < report->profile->classes->len; i++) {
		event_index(&events, op_profile_class(report->profile, i));
		report->class_names[i] = "";
	}
	start_profile(report);
	write_options(report->xml, report->options);
	write_setup(report, &events);
	write_classes(report, &events);
	op_table_clear(&events.base);
}
