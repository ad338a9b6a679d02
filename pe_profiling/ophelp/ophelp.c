/* ophelp: lists events, and tells what an event specification means. */
#include "libop/event/cpu_model.h"
#include "libop/event/import.h"
#include "libop/event/lookup.h"
#include "libutil/cli.h"
#include "pe_profiling/ophelp/ophelp_listing.h"
#include "pe_profiling/ophelp/ophelp_query.h"

static const struct op_program program = {
	.name = "ophelp",
	.synopsis = "[OPTION...] [EVENT...]",
	.about = "Lists the events that operf and ocount can use, or answers a question about one.",
};

typedef struct ophelp_options {
	char *cpu_type, *cpuid, *search, *import;
	int get_type, get_default, check, unit_mask, extra_mask, encode;
	int ignore_count, callgraph, xml;
	GStrv words;
} ophelp_options;

static void clear_options(ophelp_options *options)
{
	g_free(options->cpu_type);
	g_free(options->cpuid);
	g_free(options->search);
	g_free(options->import);
	g_strfreev(options->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ophelp_options, clear_options)

static bool check_options(const ophelp_options *options, GError **error)
{
	int about_words =
		options->check + options->unit_mask + options->extra_mask + options->encode;
	int others = options->get_type + options->get_default + !!options->import +
		     (options->search || options->xml);
	g_autofree char *cpuid = options->cpuid ? op_cpuid(options->cpuid) : NULL;

	if (about_words + others > 1)
		return op_fail(error, OP_ERROR_USAGE,
			       "these options ask for different things; give one");
	if (!about_words && g_strv_length(options->words) > !others)
		return op_fail(error, OP_ERROR_USAGE, "unexpected argument \"%s\"",
			       options->words[!others]);
	if (cpuid && options->cpu_type)
		return op_fail(error, OP_ERROR_USAGE, "give --cpuid or --cpu-type, not both");
	if (cpuid && !op_cpuid_is_valid(cpuid))
		return op_fail(error, OP_ERROR_INVALID,
			       "\"%s\" is not a CPU id.  Write it as perf does: GenuineIntel-6-8F, "
			       "AuthenticAMD-25-11",
			       options->cpuid);
	return true;
}

static bool parse_options(int argc, const char **argv, ophelp_options *options, GError **error)
{
	const struct poptOption table[] = {
		{ "cpu-type", 'c', POPT_ARG_STRING, &options->cpu_type, 0,
		  "answer for this CPU type, such as i386/haswell", "TYPE" },
		{ "cpuid", 0, POPT_ARG_STRING, &options->cpuid, 0,
		  "answer for this CPU, such as GenuineIntel-6-8F", "ID" },
		{ "search", 0, POPT_ARG_STRING, &options->search, 0, "list only what mentions TEXT",
		  "TEXT" },
		{ "xml", 'X', POPT_ARG_NONE, &options->xml, 0, "list as XML", NULL },
		{ "encode", 0, POPT_ARG_NONE, &options->encode, 0,
		  "print what each PMU is asked for, given EVENT as for operf", NULL },
		{ "get-cpu-type", 'r', POPT_ARG_NONE, &options->get_type, 0,
		  "print the name of the CPU type", NULL },
		{ "get-default-event", 'd', POPT_ARG_NONE, &options->get_default, 0,
		  "print the default event of the CPU type", NULL },
		{ "check-events", 'e', POPT_ARG_NONE, &options->check, 0,
		  "check each EVENT and print a counter for it", NULL },
		{ "unit-mask", 'u', POPT_ARG_NONE, &options->unit_mask, 0,
		  "print the unit mask in effect for EVENT", NULL },
		{ "extra-mask", 'E', POPT_ARG_NONE, &options->extra_mask, 0,
		  "print the unit mask of EVENT with its flags, as a number", NULL },
		{ "ignore-count", 'i', POPT_ARG_NONE, &options->ignore_count, 0,
		  "EVENT has no count, as for ocount", NULL },
		{ "callgraph", 0, POPT_ARG_INT, &options->callgraph, 0,
		  "unless N is 0, use the minimum counts for call graphs", "N" },
		{ "import-json", 0, POPT_ARG_STRING, &options->import, 0,
		  "make event files from Intel's perfmon or the kernel's pmu-events", "DIR" },
		POPT_TABLEEND
	};

	options->words = op_cli_parse(&program, argc, argv, table, error);
	return options->words && check_options(options, error);
}

static bool import(const ophelp_options *options, GError **error)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	if (!op_import_json(options->import, options->cpuid, notes, error))
		return false;
	for (unsigned i = 0; i < notes->len; i++)
		puts(notes->pdata[i]);
	return true;
}

static bool list(const ophelp_options *options, op_resolver *resolver, GError **error)
{
	enum ophelp_listing_scope unless_type =
		options->cpuid ? OPHELP_LIST_MODEL : OPHELP_LIST_HOST;
	g_autoptr(ophelp_listing) listing = ophelp_listing_new(
		resolver, options->cpu_type ? OPHELP_LIST_TABLES : unless_type, error);

	if (!listing)
		return false;
	if (options->search && !ophelp_listing_search(listing, options->search)) {
		op_set_error(error, OP_ERROR_NOT_FOUND, "No event mentions \"%s\"",
			     options->search);
		op_resolver_suggest_events(resolver, options->search, error);
		return false;
	}
	if (options->xml)
		return ophelp_listing_print_xml(listing, stdout, error);
	ophelp_listing_print(listing, stdout);
	return true;
}

/* NULL if the options ask for the listing. */
static ophelp_query_answer *choose_answer(const ophelp_options *options)
{
	if (options->get_default)
		return ophelp_print_default_event;
	if (options->check)
		return ophelp_print_counters;
	if (options->unit_mask)
		return ophelp_print_unit_mask;
	if (options->extra_mask)
		return ophelp_print_resolved_mask;
	if (options->encode)
		return ophelp_print_encodings;
	return *options->words ? ophelp_print_code : NULL;
}

static bool answer(const ophelp_options *options, GError **error)
{
	op_catalog *catalog = options->cpu_type ? op_catalog_new_for_type(options->cpu_type) :
						  op_catalog_new(options->cpuid);
	g_autoptr(op_resolver) resolver = catalog ? op_resolver_new_for(catalog) : NULL;
	enum op_event_use with_count = options->callgraph ? OP_FOR_STACKS : OP_FOR_SAMPLING;
	struct ophelp_query query = { resolver,
				      options->ignore_count ? OP_FOR_COUNTING : with_count,
				      options->words };
	ophelp_query_answer *print = choose_answer(options);

	if (!resolver)
		return op_fail(error, OP_ERROR_INVALID, "cpu_type '%s' is not valid",
			       options->cpu_type);
	if (options->get_type)
		return puts(op_catalog_type(catalog)->pretty_name) >= 0;
	return print ? print(&query, error) : list(options, resolver, error);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(ophelp_options) options = { 0 };

	if (parse_options(argc, argv, &options, &error))
		(options.import ? import : answer)(&options, &error);
	return op_cli_finish(&program, error);
}
