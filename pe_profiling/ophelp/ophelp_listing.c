#include "pe_profiling/ophelp/ophelp_listing.h"

#include "libop/event/lookup.h"

#define USUAL_COUNTERS 4 /* where the type does not say */

static const char naming_advice[] =
	"Give an event as NAME:COUNT:MASK, or as NAME.MASK.  A mask that has a name is best given\n"
	"by it: a number leaves out the mask's flags, and several masks may share one.\n";

static const char no_counters_advice[] =
	"\nThis host has no hardware counters, as is common in virtual machines, "
	"so hardware events\n"
	"cannot be counted here.  These work instead: cpu-clock, "
	"which operf then uses by default,\n"
	"the other software events, and tracepoints.  All are listed below.\n";

static const char no_table_advice[] =
	"\nThere is no table of this CPU's own events.  "
	"ophelp --import-json makes one from Intel's\n"
	"perfmon files or the kernel's pmu-events files.\n"
#ifndef HAVE_PFM
	"A build with libpfm4 (Debian: libpfm4-dev) has tables for most CPUs.\n"
#endif
	;

static const struct {
	enum op_event_family family;
	enum ophelp_listing_scope scope;
	const char *heading, *description;
} families[] = {
	{ OP_EVENTS_HARDWARE, OPHELP_LIST_MODEL, "Generic hardware events", "" },
	{ OP_EVENTS_CACHE, OPHELP_LIST_MODEL, "Generic cache events", "" },
	{ OP_EVENTS_SOFTWARE, OPHELP_LIST_MODEL, "Software events", "" },
	{ OP_EVENTS_SYSFS, OPHELP_LIST_HOST, "Events of this host's PMUs", "PMU event" },
	{ OP_EVENTS_TRACEPOINT, OPHELP_LIST_HOST, "Tracepoints", "Tracepoint" },
};

struct gathering {
	op_event_table *table;
	const struct op_unit_mask *no_mask;
	const char *description; /* for those that have none */
};

static void gather(const char *name, const char *alias, const char *description, void *data)
{
	struct gathering *gathering = data;
	g_autofree char *both =
		alias ? g_strdup_printf("%s; also called %s", description, alias) : NULL;
	const char *text = both ? both : description;
	struct op_table_event line = {
		.name = op_event_table_keep(gathering->table, name),
		.description = *text ? op_event_table_keep(gathering->table, text) :
				       gathering->description,
		.minimum = 1,
		.mask = gathering->no_mask,
	};

	g_array_append_val(gathering->table->events, line);
}

static void add_families(ophelp_listing *listing, op_resolver *resolver,
			 enum ophelp_listing_scope scope)
{
	for (size_t i = 0; i < G_N_ELEMENTS(families) && families[i].scope <= scope; i++) {
		struct ophelp_listing_section section = { .heading = g_strdup(families[i].heading),
							  .table = op_event_table_new() };
		struct gathering gathering = {
			section.table, op_event_table_add_mask(section.table, OP_NO_MASK_NAME),
			families[i].description
		};
		g_autoptr(GError) error = NULL;

		if (!op_list_events(resolver, families[i].family, gather, &gathering, &error))
			section.remark = g_strdup(error->message);
		g_array_append_val(listing->sections, section);
	}
}

static void clear_section(void *data)
{
	struct ophelp_listing_section *section = data;

	g_free(section->heading);
	g_free(section->remark);
	op_event_table_free(section->table);
}

static void advise(ophelp_listing *listing, op_resolver *resolver, enum ophelp_listing_scope scope)
{
	g_autoptr(GPtrArray) cores =
		scope == OPHELP_LIST_HOST ? op_pmus_of_cores(op_resolver_pmus(resolver)) : NULL;

	listing->advice = g_string_new("The processor's manual says what each event counts.\n");
	g_string_append(listing->advice, naming_advice);
	if (scope != OPHELP_LIST_TABLES && !op_catalog_has_own_table(resolver->catalog))
		g_string_append(listing->advice, no_table_advice);
	if (cores && !cores->len)
		g_string_append(listing->advice, no_counters_advice);
}

ophelp_listing *ophelp_listing_new(op_resolver *resolver, enum ophelp_listing_scope scope,
				   GError **error)
{
	g_autoptr(GArray) tables = op_catalog_sections(resolver->catalog, error);
	ophelp_listing *listing;

	if (!tables)
		return NULL;
	listing = g_new(ophelp_listing, 1);
	listing->type = op_catalog_type(resolver->catalog);
	listing->sections = g_array_new(false, false, sizeof(struct ophelp_listing_section));
	g_array_set_clear_func(listing->sections, clear_section);
	for (unsigned i = 0; i < tables->len; i++) {
		struct op_catalog_section *each =
			&g_array_index(tables, struct op_catalog_section, i);
		struct ophelp_listing_section section = {
			.heading = each->pmu ? g_strconcat("Events of ", each->pmu, NULL) : NULL,
			.pmu = each->pmu,
			.table = each->table,
		};

		g_array_append_val(listing->sections, section);
	}
	add_families(listing, resolver, scope);
	advise(listing, resolver, scope);
	return listing;
}

void ophelp_listing_free(ophelp_listing *listing)
{
	g_string_free(listing->advice, true);
	g_array_unref(listing->sections);
	g_free(listing);
}

static bool entry_mentions(const struct op_table_event *line, const struct op_mask_entry *entry,
			   const char *text)
{
	g_autofree char *dotted = g_strconcat(line->name, ".", entry->name, NULL);
	g_autofree char *with_colon = g_strconcat(line->name, ":", entry->name, NULL);

	return strcasestr(dotted, text) || strcasestr(with_colon, text) ||
	       strcasestr(entry->description, text);
}

/* An event that itself mentions @text keeps all its masks. */
static bool narrow(const struct op_table_event *line, const char *text)
{
	GArray *entries = line->mask->entries;

	if (strcasestr(line->name, text) || strcasestr(line->description, text))
		return true;
	if (!op_unit_mask_is_listed(line->mask))
		return false;
	for (unsigned i = entries->len; i-- > 0;)
		if (!entry_mentions(line, op_mask_entry(line->mask, i), text))
			g_array_remove_index(entries, i);
	return entries->len;
}

bool ophelp_listing_search(ophelp_listing *listing, const char *text)
{
	bool found = false;

	for (unsigned i = 0; i < listing->sections->len; i++) {
		op_event_table *table =
			g_array_index(listing->sections, struct ophelp_listing_section, i).table;
		unsigned kept = 0;

		for (unsigned j = 0; j < table->events->len; j++)
			if (narrow(op_table_line(table, j), text))
				*op_table_line(table, kept++) = *op_table_line(table, j);
		g_array_set_size(table->events, kept);
		found |= kept;
	}
	return found;
}

uint32_t ophelp_counters_for(const struct op_cpu_type *type, const struct op_table_event *line)
{
	if (line && line->counters)
		return line->counters;
	return (1U << (type->counters ? type->counters : USUAL_COUNTERS)) - 1;
}
