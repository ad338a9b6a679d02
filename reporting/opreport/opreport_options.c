#include "reporting/opreport/opreport_options.h"

#include <math.h>

#include "libutil/error.h"
#include "reporting/opreport/opreport_diff.h"

static const struct op_program program = {
	.name = "opreport",
	.synopsis = "[ options ] [ profile specification ]",
	.about =
		"Shows where the samples of operf fell: by binary, or with --symbols by function.\n"
		"A specification narrows that down: ./app 'lib-image:*libc*' event:NAME tid:N\n"
		"session:previous archive:DIR",
};

static bool check_combination(const opreport_options *options, GError **error)
{
	const struct op_listing_options *listing = &options->listing;
	const struct op_profile_options *profile = &options->request.options;
	bool differential = options->before_words, exports = options->format->write;
	bool lists_more = listing->call_graph || listing->details || listing->inclusive;
	const struct {
		bool refused;
		const char *why;
	} rules[] = {
		{ !options->symbols && listing->show_address,
		  "--show-address is meaningless without --symbols" },
		{ !options->symbols && listing->debug_info,
		  "--debug-info is meaningless without --symbols" },
		{ !options->symbols && !listing->threads && listing->accumulated,
		  "--accumulated is meaningless without --symbols" },
		{ !options->symbols && (*profile->include_symbols || *profile->exclude_symbols),
		  "--include-symbols and --exclude-symbols are meaningless without --symbols" },
		{ !options->symbols && listing->order.chosen & 1U << OP_SORT_ADDRESS,
		  "--sort=vma is meaningless without --symbols" },
		{ options->symbols && listing->global_percent && !listing->details &&
			  !listing->call_graph && !options->xml,
		  "--global-percent is meaningless with --symbols and without --details or "
		  "--callgraph" },
		{ listing->call_graph && listing->details,
		  "--callgraph is incompatible with --details" },
		{ differential && !options->symbols,
		  "differential profiles are meaningless without --symbols" },
		{ differential && (lists_more || exports),
		  "differential profiles are incompatible with --callgraph, --details, "
		  "--inclusive, --xml and --format" },
		{ options->xml && options->format->write != op_write_xml,
		  "--xml is incompatible with another --format" },
		{ options->xml && listing->accumulated,
		  "--accumulated is incompatible with --xml" },
		{ options->xml && listing->global_percent,
		  "--global-percent is incompatible with --xml" },
		{ listing->inclusive && (listing->call_graph || listing->details || exports),
		  "--inclusive is incompatible with --callgraph, --details, --xml and --format" },
		{ options->baseline_words && (differential || listing->spread || lists_more),
		  "--diff is incompatible with { } { }, --spread, --callgraph, --details and "
		  "--inclusive" },
		{ options->baseline_words && !(options->format->traits & OP_FORMAT_COMPARES),
		  "--diff can be shown as text, html, svg or json" },
		{ options->baseline_words && listing->order.chosen & ~OP_CHANGE_SORT_KEYS,
		  "--diff can be sorted by sample, image or symbol" },
		{ !options->baseline_words && isfinite(options->fail_above),
		  "--fail-above is meaningless without --diff" },
		{ listing->spread && (differential || lists_more || exports),
		  "--spread is incompatible with { } { }, --callgraph, --details, --inclusive, "
		  "--xml and --format" },
		{ listing->threads && options->symbols,
		  "--threads lists no functions; for those of one thread, use --symbols tid:N" },
		{ profile->merge & OP_MERGE_LIB && profile->exclude_dependent,
		  "--merge=lib is meaningless with --exclude-dependent" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		if (rules[i].refused)
			return op_fail(error, OP_ERROR_INVALID, "%s", rules[i].why);
	return true;
}

static bool choose_format(opreport_options *options, const char *name, GError **error)
{
	options->format =
		op_format_choose(!name && options->xml ? "xml" : name, options->output_file, error);
	if (!options->format)
		return false;
	options->xml |= options->format->write == op_write_xml;
	return true;
}

static bool parse_limit(const char *text, double *limit, GError **error)
{
	*limit = INFINITY;
	return !text || op_parse_percent(text, G_MAXDOUBLE, limit) ||
	       op_fail(error, OP_ERROR_INVALID,
		       "--fail-above takes a percentage such as 5, not \"%s\"", text);
}

/* The letters of the options that ask for what this report cannot show, and the option to blame. */
static const char *find_ignored(const opreport_options *options, char **cause)
{
	const struct op_listing_options *listing = &options->listing;
	const struct op_format *format = options->format;

	if (options->baseline_words) {
		*cause = format->write ? g_strconcat("with --diff --format=", format->name, NULL) :
					 g_strdup("with --diff");
		return format->ignores_in_diff;
	}
	if (format->write) {
		*cause = options->xml ? g_strdup("with --xml") :
					g_strconcat("with --format=", format->name, NULL);
		return format->ignores;
	}
	*cause = g_strdup("without --symbols");
	return options->symbols || listing->order.chosen == 1U << OP_SORT_SAMPLE ? "" : "s";
}

static void warn_of_ignored(const opreport_options *options, const struct poptOption *table,
			    bool sorted)
{
	g_autofree char *cause = NULL;
	const char *letters = find_ignored(options, &cause);

	for (; table->longName; table++)
		if (table->shortName && strchr(letters, table->shortName) &&
		    (table->shortName == 's' ? sorted : *(const int *)table->arg))
			op_note(options->request.warnings, "warning: --%s is ignored %s.",
				table->longName, cause);
}

/* Fills in what the options imply. */
static void complete(opreport_options *options)
{
	struct op_listing_options *listing = &options->listing;
	struct op_profile_options *profile = &options->request.options;

	if (options->xml)
		op_sort_order_parse(&listing->order, NULL, NULL);
	listing->request = &options->request;
	listing->order.whole_paths = listing->long_filenames;
	listing->threshold = options->request.threshold;
	profile->with_callers = listing->call_graph || listing->inclusive;
	options->symbols |= profile->with_inlined || profile->with_callers || listing->details ||
			    listing->spread || options->baseline_words || options->format->write;
	profile->with_inlined &= !(options->format->traits & OP_FORMAT_OWN_INLINES);
	profile->evens_periods = options->format->traits & OP_FORMAT_ONLY_COUNTS;
	profile->joins_periods = options->format->traits & OP_FORMAT_JOINS_PERIODS;
	listing->on_terminal = options->request.terminal && !options->output_file;
	profile->with_functions = options->symbols;
	profile->with_compilations = listing->details;
	profile->by_task_first = options->xml;
	/* Programs that read XML take anything on standard error for a failure. */
	options->request.only_faults = options->xml;
	if (listing->threads)
		profile->merge |= OP_MERGE_TGID | OP_MERGE_TID;
}

bool opreport_options_parse(opreport_options *options, int argc, const char **argv, GError **error)
{
	struct op_listing_options *listing = &options->listing;
	g_autofree char *sort = NULL, *format = NULL, *formats = op_format_names();
	g_autofree char *baseline = NULL, *limit = NULL;
	int inlined = 0, reverse = 0;
	const struct poptOption table[] = {
		{ "symbols", 'l', POPT_ARG_NONE, &options->symbols, 0, "a row for each function",
		  NULL },
		{ "details", 'd', POPT_ARG_NONE, &listing->details, 0, "and for each address in it",
		  NULL },
		{ "callgraph", 'c', POPT_ARG_NONE, &listing->call_graph, 0,
		  "each function with its callers and callees", NULL },
		{ "inclusive", '\0', POPT_ARG_NONE, &listing->inclusive, 0,
		  "each function with the total of all that it calls", NULL },
		{ "threads", '\0', POPT_ARG_NONE, &listing->threads, 0, "a row for each thread",
		  NULL },
		{ "inline", '\0', POPT_ARG_NONE, &inlined, 0,
		  "give inlined functions their own rows and frames", NULL },
		{ "diff", '\0', POPT_ARG_STRING | POPT_ARGFLAG_OPTIONAL, &baseline, 0,
		  "compare costs with the previous session, or with that in DIR", "DIR" },
		{ "fail-above", '\0', POPT_ARG_STRING, &limit, 0,
		  "with --diff, exit with 2 if the total rose by more", "PERCENT" },
		{ "spread", '\0', POPT_ARG_NONE, &listing->spread, 0,
		  "each function's least, mean and most over the sessions given", NULL },
		{ "debug-info", 'g', POPT_ARG_NONE, &listing->debug_info, 0,
		  "add source file and line", NULL },
		{ "show-address", 'w', POPT_ARG_NONE, &listing->show_address, 0, "add addresses",
		  NULL },
		{ "accumulated", 'a', POPT_ARG_NONE, &listing->accumulated, 0, "add running sums",
		  NULL },
		{ "long-filenames", 'f', POPT_ARG_NONE, &listing->long_filenames, 0,
		  "show whole paths", NULL },
		{ "no-header", 'n', POPT_ARG_NONE, &listing->no_header, 0, "leave out all headings",
		  NULL },
		{ "global-percent", '%', POPT_ARG_NONE, &listing->global_percent, 0,
		  "give nested rows their share of the whole", NULL },
		{ "sort", 's', POPT_ARG_STRING, &sort, 0,
		  "by sample, image, app-name, symbol, debug or vma", "LIST" },
		{ "reverse-sort", 'r', POPT_ARG_NONE, &reverse, 0, "sort the other way", NULL },
		{ "xml", 'X', POPT_ARG_NONE, &options->xml, 0, "the same as --format=xml", NULL },
		{ "format", '\0', POPT_ARG_STRING, &format, 0, formats, "NAME" },
		{ "output-file", 'o', POPT_ARG_STRING, &options->output_file, 0, "write to a file",
		  "FILE" },
		POPT_TABLEEND
	};

	if (!op_request_parse(&options->request, &program, argc, argv, table, OP_TAKES_ALL,
			      error) ||
	    !op_sort_order_parse(&listing->order, sort, error) ||
	    !choose_format(options, format, error) ||
	    !parse_limit(limit, &options->fail_above, error) ||
	    !op_spec_split(options->request.words, &options->before_words, &options->words, error))
		return false;
	if (baseline)
		options->baseline_words = opreport_baseline_words(options->words, baseline);
	listing->order.reverse = reverse;
	listing->arguments = argv + 1;
	options->request.options.with_inlined = inlined;
	complete(options);
	if (!check_combination(options, error))
		return false;
	warn_of_ignored(options, table, sort);
	listing->show_address |= listing->details;
	return true;
}

void opreport_options_clear(opreport_options *options)
{
	op_request_clear(&options->request);
	g_strfreev(options->words);
	g_strfreev(options->before_words);
	g_strfreev(options->baseline_words);
	g_free(options->output_file);
}
