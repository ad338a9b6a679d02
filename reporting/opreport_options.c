#include "reporting/opreport_options.h"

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
	const struct {
		bool refused;
		const char *why;
	} rules[] = {
		{ !options->symbols && listing->show_address,
		  "--show-address is meaningless without --symbols" },
		{ !options->symbols && listing->debug_info,
		  "--debug-info is meaningless without --symbols" },
		{ !options->symbols && listing->accumulated,
		  "--accumulated is meaningless without --symbols" },
		{ !options->symbols && (*profile->include_symbols || *profile->exclude_symbols),
		  "--include-symbols and --exclude-symbols are meaningless without --symbols" },
		{ !options->symbols && listing->order.chosen & 1U << OP_SORT_ADDRESS,
		  "--sort=vma is meaningless without --symbols" },
		{ options->symbols && listing->global_percent && !listing->details,
		  "--global-percent is meaningless with --symbols and without --details" },
		{ profile->merge & OP_MERGE_LIB && profile->exclude_dependent,
		  "--merge=lib is meaningless with --exclude-dependent" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		if (rules[i].refused)
			return op_fail(error, OP_ERROR_INVALID, "%s", rules[i].why);
	return true;
}

bool opreport_options_parse(opreport_options *options, int argc, const char **argv, GError **error)
{
	struct op_listing_options *listing = &options->listing;
	g_autofree char *sort = NULL, *format = NULL, *formats = op_format_names();
	int inlined = 0, reverse = 0;
	const struct poptOption table[] = {
		{ "symbols", 'l', POPT_ARG_NONE, &options->symbols, 0, "a row for each function",
		  NULL },
		{ "details", 'd', POPT_ARG_NONE, &listing->details, 0, "and for each address in it",
		  NULL },
		{ "inline", '\0', POPT_ARG_NONE, &inlined, 0,
		  "give inlined functions their own rows and frames", NULL },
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
		{ "format", '\0', POPT_ARG_STRING, &format, 0, formats, "NAME" },
		{ "output-file", 'o', POPT_ARG_STRING, &options->output_file, 0, "write to a file",
		  "FILE" },
		POPT_TABLEEND
	};

	if (!op_request_parse(&options->request, &program, argc, argv, table, OP_TAKES_ALL,
			      error) ||
	    !op_sort_order_parse(&listing->order, sort, error))
		return false;
	options->format = op_format_choose(format, options->output_file, error);
	if (!options->format)
		return false;
	listing->order.reverse = reverse;
	listing->order.whole_paths = listing->long_filenames;
	listing->threshold = options->request.threshold;
	listing->show_address |= listing->details;
	options->request.options.with_inlined = inlined;
	options->symbols |= inlined || listing->details || options->format->write;
	options->request.options.with_functions = options->symbols;
	return check_combination(options, error);
}

void opreport_options_clear(opreport_options *options)
{
	op_request_clear(&options->request);
	g_free(options->output_file);
}
