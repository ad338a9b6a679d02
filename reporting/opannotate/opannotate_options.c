#include "reporting/opannotate/opannotate_options.h"

#include "libutil/text.h"

static const struct op_program program = {
	.name = "opannotate",
	.synopsis = "--source | --assembly [ options ] [ profile specification ]",
	.about = "Shows the samples of operf beside the source lines or instructions that they "
		 "fell on.\n"
		 "Build the program with -g; optimisation can stay on.",
};

static bool check_combination(const opannotate_options *options, GError **error)
{
	unsigned merge = options->request.options.merge;

	if (!options->source && !options->assembly)
		return op_fail(error, OP_ERROR_INVALID,
			       "you must specify at least --source or --assembly");
	if (options->objdump.words && !options->assembly)
		return op_fail(error, OP_ERROR_INVALID,
			       "--objdump-params is meaningless without --assembly");
	if (options->assembly &&
	    (options->output_dir || *options->search.included || *options->search.excluded))
		return op_fail(
			error, OP_ERROR_INVALID,
			"--output-dir, --include-file and --exclude-file cannot be used with "
			"--assembly, which lists functions; --include-symbols chooses those");
	if (*options->search.base_dirs && !*options->search.search_dirs)
		return op_fail(error, OP_ERROR_INVALID,
			       "--base-dirs is useless without --search-dirs");
	/* "all" includes it too. */
	if (merge & OP_MERGE_LIB && merge != OP_MERGE_ALL)
		return op_fail(
			error, OP_ERROR_INVALID,
			"--merge=lib is meaningless: images are always merged across programs");
	return true;
}

bool opannotate_options_parse(opannotate_options *options, int argc, const char **argv,
			      GError **error)
{
	g_autofree char *search_dirs = NULL, *base_dirs = NULL, *included = NULL, *excluded = NULL;
	g_autofree char *params = NULL;
	const struct poptOption table[] = {
		{ "source", 's', POPT_ARG_NONE, &options->source, 0, "annotate source files",
		  NULL },
		{ "assembly", 'a', POPT_ARG_NONE, &options->assembly, 0,
		  "annotate instructions; with --source, show their lines too", NULL },
		{ "objdump-params", '\0', POPT_ARG_STRING, &params, 0,
		  "options of objdump, such as \"-M intel\"", "LIST" },
		{ "output-dir", 'o', POPT_ARG_STRING, &options->output_dir, 0,
		  "write a file for each source under here", "DIR" },
		{ "search-dirs", 'd', POPT_ARG_STRING, &search_dirs, 0,
		  "look for sources under these directories", "LIST" },
		{ "base-dirs", 'b', POPT_ARG_STRING, &base_dirs, 0,
		  "take these prefixes off their paths first", "LIST" },
		{ "include-file", '\0', POPT_ARG_STRING, &included, 0, "only these sources",
		  "GLOBS" },
		{ "exclude-file", '\0', POPT_ARG_STRING, &excluded, 0, "all but these sources",
		  "GLOBS" },
		POPT_TABLEEND,
	};

	options->argv = argv;
	if (!op_request_parse(&options->request, &program, argc, argv, table, OP_TAKES_ALL, error))
		return false;
	options->search = (op_source_search){
		op_split_list(search_dirs),
		op_split_list(base_dirs),
		op_split_list(included),
		op_split_list(excluded),
	};
	op_objdump_params_parse(&options->objdump, params, options->request.warnings);
	if (!check_combination(options, error))
		return false;
	options->request.options.merge |= OP_MERGE_LIB;
	options->request.options.with_functions = options->request.options.with_compilations = true;
	return true;
}

void opannotate_options_clear(opannotate_options *options)
{
	op_request_clear(&options->request);
	op_source_search_clear(&options->search);
	op_objdump_params_clear(&options->objdump);
	g_free(options->output_dir);
}
