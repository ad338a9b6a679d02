#include "libutil/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

#include "libutil/chosen_path.h"
#include "libutil/visible.h"

enum {
	SHOW_HELP = 1,
	SHOW_USAGE,
	SHOW_VERSION
};

static bool is_last(const struct poptOption *option)
{
	return !option->longName && !option->shortName && !option->arg;
}

static void list_options(const struct poptOption *table, GPtrArray *list)
{
	for (; !is_last(table); table++) {
		if (table->argInfo == POPT_ARG_INCLUDE_TABLE)
			list_options(table->arg, list);
		else
			g_ptr_array_add(list, (void *)table);
	}
}

static bool takes_value(const struct poptOption *option)
{
	unsigned kind = option->argInfo & POPT_ARG_MASK;

	return kind != POPT_ARG_NONE && kind != POPT_ARG_VAL &&
	       !(option->argInfo & POPT_ARGFLAG_OPTIONAL);
}

/* Spells out the long option *@word, and sets @needs_next if its value is the next word. */
static bool complete_long(const GPtrArray *options, char **word, bool *needs_next, GError **error)
{
	const char *name = *word + 2, *value = strchrnul(name, '=');
	g_autoptr(GString) candidates = g_string_new(NULL);
	const struct poptOption *found = NULL;
	size_t length = value - name;
	unsigned matches = 0;
	char *whole;

	for (unsigned i = 0; i < options->len; i++) {
		const struct poptOption *option = options->pdata[i];

		if (!option->longName || strncmp(option->longName, name, length) != 0)
			continue;
		found = option;
		matches = option->longName[length] ? matches + 1 : 1;
		if (!option->longName[length])
			break;
		g_string_append_printf(candidates, " '--%s'", option->longName);
	}
	if (matches > 1)
		return op_fail(error, OP_ERROR_USAGE, "option '%s' is ambiguous; possibilities:%s",
			       *word, candidates->str);
	if (!found)
		return true;
	*needs_next = !*value && takes_value(found);
	whole = g_strconcat("--", found->longName, value, NULL);
	g_free(*word);
	*word = whole;
	return true;
}

static bool bundle_needs_next(const GPtrArray *options, const char *word)
{
	for (const char *letter = word + 1; *letter; letter++) {
		for (unsigned i = 0; i < options->len; i++) {
			const struct poptOption *option = options->pdata[i];

			if (option->shortName == *letter && takes_value(option))
				return !letter[1];
		}
	}
	return false;
}

/* popt knows no abbreviations, so they are spelt out before it sees them. */
static bool complete_options(const struct poptOption *table, char **words, GError **error)
{
	g_autoptr(GPtrArray) options = g_ptr_array_new();

	list_options(table, options);
	for (char **word = words + 1; *word && **word == '-' && strcmp(*word, "--") != 0; word++) {
		bool needs_next = false;

		if ((*word)[1] != '-')
			needs_next = bundle_needs_next(options, *word);
		else if (!complete_long(options, word, &needs_next, error))
			return false;
		word += needs_next && word[1];
	}
	return true;
}

/* Otherwise a file that we open could take the place of a closed stream and get its text. */
static void fill_standard_descriptors(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

/* popt takes the next word as the value of an optional argument; ours need their "=". */
static void close_optional_values(const struct poptOption *table, char **words)
{
	g_autoptr(GPtrArray) options = g_ptr_array_new();

	list_options(table, options);
	for (unsigned i = 0; i < options->len; i++) {
		const struct poptOption *option = options->pdata[i];

		if (!(option->argInfo & POPT_ARGFLAG_OPTIONAL))
			continue;
		for (char **word = words; *word; word++) {
			if (!g_str_has_prefix(*word, "--") ||
			    strcmp(*word + 2, option->longName) != 0)
				continue;
			g_free(*word);
			*word = g_strconcat("--", option->longName, "=", NULL);
		}
	}
}

static void show(const struct op_program *program, poptContext context, int what)
{
	if (what == SHOW_VERSION) {
		/* Scripts take the first number for OProfile's version. */
		printf("%s: oprofile 1.5.0 compatible (" PACKAGE_STRING ")\n", program->name);
	} else if (what == SHOW_USAGE) {
		poptPrintUsage(context, stdout, 0);
	} else {
		poptPrintHelp(context, stdout, 0);
		printf("\n%s\nSee the %s man page for details.\n", program->about, program->name);
	}
}

/* @letter, unless the program has its own use for it. */
static char spare_letter(const struct poptOption *table, char letter)
{
	for (; !is_last(table); table++)
		if (table->shortName == letter)
			return '\0';
	return letter;
}

GStrv op_cli_parse(const struct op_program *program, int argc, const char **argv,
		   const struct poptOption *options, GError **error)
{
	bool command = program->runs_command;
	const struct poptOption help[] = { { "help", command ? 'h' : '?', POPT_ARG_NONE, NULL,
					     SHOW_HELP, "show this help", NULL },
					   { "usage", command ? 'u' : '\0', POPT_ARG_NONE, NULL,
					     SHOW_USAGE, "list the options briefly", NULL },
					   { "version", spare_letter(options, 'v'), POPT_ARG_NONE,
					     NULL, SHOW_VERSION, "show the version", NULL },
					   POPT_TABLEEND };
	const struct poptOption table[] = {
		{ NULL, '\0', POPT_ARG_INCLUDE_TABLE, (void *)options, 0, NULL, NULL },
		{ NULL, '\0', POPT_ARG_INCLUDE_TABLE, (void *)help, 0, NULL, NULL },
		POPT_TABLEEND
	};
	g_auto(GStrv) words = g_strdupv((char **)argv);
	poptContext context;
	GStrv rest = NULL;
	int result;

	fill_standard_descriptors();
	if (!command)
		close_optional_values(table, words);
	else if (!complete_options(table, words, error))
		return NULL;
	context = poptGetContext(program->name, argc, (const char **)words, table,
				 command ? POPT_CONTEXT_POSIXMEHARDER : 0);
	poptSetOtherOptionHelp(context, program->synopsis);
	result = poptGetNextOpt(context);
	if (result > 0)
		show(program, context, result);
	else if (result < -1)
		op_set_error(error, OP_ERROR_USAGE, "%s: %s: %s", program->name,
			     poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(result));
	else if (poptPeekArg(context))
		rest = g_strdupv((char **)poptGetArgs(context));
	else
		rest = g_new0(char *, 1);
	poptFreeContext(context);
	return rest;
}

FILE *op_cli_open_output(const char *path, GError **error)
{
	int fd = path ? op_open_chosen_file(path, error) : -1;
	FILE *out = path ? (fd < 0 ? NULL : fdopen(fd, "w")) : stdout;

	/* One thread writes it, in many small pieces. */
	if (out)
		__fsetlocking(out, FSETLOCKING_BYCALLER);
	return out;
}

bool op_cli_close_output(FILE *out, const char *path, GError **error)
{
	bool failed;

	if (out == stdout)
		return true;
	failed = ferror(out);
	return (!fclose(out) && !failed) || op_fail_errno(error, "cannot write %s", path);
}

/* Messages quote the names of functions and files. */
static void print_message(const char *message)
{
	g_autofree char *shown = op_visible(message, "\n\t");

	fprintf(stderr, "%s\n", shown);
}

void op_cli_print_notes(GPtrArray *lines)
{
	for (unsigned i = 0; i < lines->len; i++)
		print_message(lines->pdata[i]);
	g_ptr_array_set_size(lines, 0);
}

int op_cli_finish(const struct op_program *program, const GError *error)
{
	if (fflush(stdout) || ferror(stdout)) {
		fprintf(stderr, "%s: cannot write standard output: %s\n", program->name,
			strerror(errno));
		if (!error)
			return EXIT_FAILURE;
	}
	if (!error)
		return EXIT_SUCCESS;
	if (*error->message)
		print_message(error->message);
	if (op_error_is(error, OP_ERROR_USAGE))
		fprintf(stderr, "usage: %s %s\nSee %s man page for details.\n", program->name,
			program->synopsis, program->name);
	return EXIT_FAILURE;
}
