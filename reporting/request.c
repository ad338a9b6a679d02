#include "reporting/request.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "libop/image/cxx_names.h"
#include "libop/profile/load.h"
#include "libop/profile/sessions.h"
#include "libutil/file.h"
#include "libutil/text.h"

static bool parse_merge(const char *list, unsigned *merge, GError **error)
{
	static const char *const names[] = { "cpu", "tid",     "tgid", "unitmask",
					     "lib", "library", "all",  NULL };
	static const unsigned flags[] = {
		OP_MERGE_CPU,	    OP_MERGE_TID, OP_MERGE_TGID | OP_MERGE_TID,
		OP_MERGE_UNIT_MASK, OP_MERGE_LIB, OP_MERGE_LIB,
		OP_MERGE_ALL,
	};
	g_auto(GStrv) words = op_split_list(list);

	for (char **word = words; *word; word++) {
		int index = op_choose(*word, names, "merge option", error);

		if (index < 0)
			return false;
		*merge |= flags[index];
	}
	return true;
}

bool op_parse_percent(const char *text, double most, double *percent)
{
	char *end;

	*percent = g_ascii_strtod(text, &end);
	return end != text && (!*end || !strcmp(end, "%")) && *percent >= 0 && *percent <= most;
}

static bool parse_threshold(const char *text, double *threshold, GError **error)
{
	if (!text || op_parse_percent(text, 100, threshold))
		return true;
	return op_fail(error, OP_ERROR_INVALID,
		       "illegal threshold value: %s allowed range: [0-100]", text);
}

static bool parse_demangling(const char *text, enum op_demangling *demangling, GError **error)
{
	static const char *const names[] = { "none", "normal", "smart", NULL };
	int index = text ? op_choose(text, names, "demangling", error) : OP_DEMANGLE_NORMAL;

	*demangling = MAX(index, 0);
	return index >= 0;
}

static bool parse_verbose(const char *list, bool *verbose, GError **error)
{
	static const char *const names[] = { "all",   "debug", "bfd", "level1",
					     "sfile", "stats", "xml", NULL };
	g_auto(GStrv) words = op_split_list(list);

	for (char **word = words; *word; word++)
		if (op_choose(*word, names, "verbose topic", error) < 0)
			return false;
	*verbose = *words;
	return true;
}

static bool cannot_be_binary(const char *path)
{
	char magic[SELFMAG];
	op_autofd file = -1;

	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return g_file_test(path, G_FILE_TEST_EXISTS);
	file = open(path, O_RDONLY | O_CLOEXEC);
	return file >= 0 &&
	       (read(file, magic, SELFMAG) != SELFMAG || memcmp(magic, ELFMAG, SELFMAG) != 0);
}

/* A glob for the sessions of a job also finds its logs, which must not count as image names. */
static void drop_strays(GStrv words, GPtrArray *warnings)
{
	g_autoptr(GHashTable) parents =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	char **kept = words;

	for (char **word = words; *word; word++)
		if (strchr(*word, '/') && op_is_session_directory(*word))
			g_hash_table_add(parents, g_path_get_dirname(*word));
	for (char **word = words; *word; word++) {
		g_autofree char *parent = g_path_get_dirname(*word);

		if (!g_hash_table_contains(parents, parent) || !strchr(*word, '/') ||
		    op_is_session_directory(*word) || !cannot_be_binary(*word)) {
			*kept++ = *word;
			continue;
		}
		g_ptr_array_add(
			warnings,
			g_strdup_printf(
				"note: %s is neither a session nor a binary, and is left out.",
				*word));
		g_free(*word);
	}
	*kept = NULL;
}

static struct poptOption include_if(bool wanted, const struct poptOption *table)
{
	static const struct poptOption nothing[] = { POPT_TABLEEND };

	return (struct poptOption){ .argInfo = POPT_ARG_INCLUDE_TABLE,
				    .arg = (void *)(wanted ? table : nothing) };
}

bool op_request_parse(op_request *request, const struct op_program *program, int argc,
		      const char **argv, const struct poptOption *own, unsigned shared,
		      GError **error)
{
	g_autofree char *image_path = NULL, *verbose = NULL, *threshold = NULL;
	g_autofree char *included = NULL, *excluded = NULL, *demangling = NULL;
	struct op_profile_options *options = &request->options;
	int exclude_dependent = 0;
	const struct poptOption symbol_options[] = {
		{ "include-symbols", 'i', POPT_ARG_STRING, &included, 0, "only these functions",
		  "LIST" },
		{ "exclude-symbols", 'e', POPT_ARG_STRING, &excluded, 0, "all but these functions",
		  "LIST" },
		{ "demangle", 'D', POPT_ARG_STRING, &demangling, 0,
		  "none, normal (the default) or smart", "MODE" },
		{ "merge", 'm', POPT_ARG_STRING, &request->merge, 0,
		  "add up cpu, tid, tgid, unitmask, lib or all", "LIST" },
		POPT_TABLEEND
	};
	const struct poptOption threshold_option[] = {
		{ "threshold", 't', POPT_ARG_STRING, &threshold, 0,
		  "leave out what has a smaller share", "PERCENT" },
		POPT_TABLEEND
	};
	const struct poptOption dependent_option[] = {
		{ "exclude-dependent", 'x', POPT_ARG_NONE, &exclude_dependent, 0,
		  "leave out libraries and the kernel", NULL },
		POPT_TABLEEND
	};
	const struct poptOption places[] = {
		{ "session-dir", '\0', POPT_ARG_STRING, &request->session_dir, 0,
		  "read sessions from here (default: ./oprofile_data)", "DIR" },
		{ "image-path", 'p', POPT_ARG_STRING, &image_path, 0,
		  "search these directories for binaries that have moved", "LIST" },
		{ "root", 'R', POPT_ARG_STRING, &request->root, 0, "look for binaries under here",
		  "DIR" },
		{ "verbose", 'V', POPT_ARG_STRING, &verbose, 0, "say what is read; try all",
		  "LIST" },
		POPT_TABLEEND
	};
	const struct poptOption table[] = {
		include_if(true, own),
		include_if(shared & OP_TAKES_THRESHOLD, threshold_option),
		include_if(shared & OP_TAKES_SYMBOL_OPTIONS, symbol_options),
		include_if(shared & OP_TAKES_EXCLUDE_DEPENDENT, dependent_option),
		include_if(true, places),
		POPT_TABLEEND
	};

	request->program = program;
	request->terminal = op_terminal_open();
	request->out = request->terminal ? op_terminal_stream(request->terminal) : stdout;
	__fsetlocking(request->out, FSETLOCKING_BYCALLER);
	request->specs = g_ptr_array_new_with_free_func((GDestroyNotify)op_spec_free);
	request->warnings = g_ptr_array_new_with_free_func(g_free);
	request->words = op_cli_parse(program, argc, argv, table, error);
	if (request->words)
		drop_strays(request->words, request->warnings);
	options->session_dir = request->session_dir;
	options->root = request->root;
	options->image_path = op_split_list(image_path);
	options->include_symbols = op_split_names(included);
	options->exclude_symbols = op_split_names(excluded);
	options->exclude_dependent = exclude_dependent;
	return request->words && parse_merge(request->merge, &options->merge, error) &&
	       parse_threshold(threshold, &request->threshold, error) &&
	       parse_demangling(demangling, &options->demangling, error) &&
	       parse_verbose(verbose, &request->verbose, error);
}

static void say_contents(const op_profile *profile)
{
	const op_session *session = profile->session;

	for (uint32_t i = 0; i < session->runs->len; i++) {
		const struct op_run *run = op_session_run(session, i);

		op_note(profile->warnings, "%s: run of \"%s\" on %s %s", run->origin, run->command,
			run->host, run->kernel_release);
	}
	for (uint32_t i = 0; i < session->images.len; i++) {
		g_autofree char *id = op_build_id_text(&session->images.rows[i].build_id);

		op_note(profile->warnings, "image %s, build id %s", session->images.rows[i].name,
			*id ? id : "unknown");
	}
}

static void print_warnings(op_request *request)
{
	for (unsigned i = request->warnings->len; request->only_faults && i-- > 0;)
		if (g_str_has_prefix(request->warnings->pdata[i], "note: "))
			g_ptr_array_remove_index(request->warnings, i);
	op_cli_print_notes(request->warnings);
}

op_profile *op_request_load(op_request *request, char *const *words, const char *purpose,
			    GError **error)
{
	op_spec *spec = op_spec_parse(words, error);
	op_profile *profile;

	if (!spec)
		return NULL;
	g_ptr_array_add(request->specs, spec);
	if (purpose && !request->only_faults && !request->session_dir && !op_spec_archive(spec) &&
	    !spec->items[OP_SPEC_DIRECTORY]) {
		g_autofree char *dir = op_find_session_dir(spec, NULL);

		fprintf(stderr, "Using %s/samples/ for %s\n", dir, purpose);
	}
	op_raise_limit(RLIMIT_NOFILE); /* each binary stays open */
	profile = op_profile_load(spec, &request->options, request->warnings, error);
	if (!profile && error && op_error_is(*error, OP_ERROR_NOT_FOUND))
		g_prefix_error(error, "%s ", request->program->name);
	if (profile && request->verbose)
		say_contents(profile);
	print_warnings(request);
	return profile;
}

int op_request_finish(op_request *request, const GError *error)
{
	g_clear_pointer(&request->terminal, op_terminal_close);
	fflush(stdout);
	print_warnings(request);
	return op_cli_finish(request->program, error);
}

void op_request_clear(op_request *request)
{
	g_strfreev(request->words);
	g_strfreev(request->options.image_path);
	g_strfreev(request->options.include_symbols);
	g_strfreev(request->options.exclude_symbols);
	g_clear_pointer(&request->specs, g_ptr_array_unref);
	g_clear_pointer(&request->warnings, g_ptr_array_unref);
	g_free(request->session_dir);
	g_free(request->root);
	g_free(request->merge);
}
