#include "reporting/opannotate/objdump_params.h"

#include <popt.h>

#include "libutil/error.h"

static void ignore(const char *option, const char *word, GPtrArray *warnings)
{
	op_note(warnings,
		"opannotate (warning): cannot honour %s%s in --objdump-params; the man page lists "
		"what can be.",
		option, word);
}

static void add_machine_option(GString *options, const char *word, GPtrArray *warnings)
{
	g_autofree char *option = g_ascii_strdown(word, -1);

	if (g_str_is_ascii(option) && op_disassembler_knows(option))
		g_string_append_printf(options, "%s%s", options->len ? "," : "", option);
	else
		ignore("-M ", word, warnings);
}

static void parse_words(op_objdump_params *params, GPtrArray *words, GPtrArray *warnings)
{
	int demangle = 0;
	const struct poptOption table[] = {
		{ "disassembler-options", 'M', POPT_ARG_STRING, NULL, 'M', NULL, NULL },
		{ "demangle", 'C', POPT_ARG_NONE, &demangle, 0, NULL, NULL },
		{ "source", 'S', POPT_ARG_NONE, &params->source, 0, NULL, NULL },
		{ "line-numbers", 'l', POPT_ARG_NONE, &params->line_numbers, 0, NULL, NULL },
		{ "show-raw-insn", '\0', POPT_ARG_VAL, &params->raw_bytes, 1, NULL, NULL },
		{ "no-show-raw-insn", '\0', POPT_ARG_VAL, &params->raw_bytes, 0, NULL, NULL },
		/* These ask for what is done anyway. */
		{ "disassemble", 'd', POPT_ARG_NONE, NULL, 0, NULL, NULL },
		{ "disassemble-zeroes", 'z', POPT_ARG_NONE, NULL, 0, NULL, NULL },
		{ "wide", 'w', POPT_ARG_NONE, NULL, 0, NULL, NULL },
		POPT_TABLEEND
	};
	poptContext context =
		poptGetContext(NULL, (int)words->len, (const char **)words->pdata, table,
			       POPT_CONTEXT_KEEP_FIRST | POPT_CONTEXT_ARG_OPTS);
	GString *machine = g_string_new(NULL);
	bool in_machine_list = false;

	for (int found; (found = poptGetNextOpt(context)) != -1;) {
		g_autofree char *word = poptGetOptArg(context);

		/* The commas of "-M intel,addr32" have split it. */
		in_machine_list = found == 'M' || (in_machine_list && !found);
		if (in_machine_list)
			add_machine_option(machine, word, warnings);
		else
			ignore("", found ? poptBadOption(context, 0) : word, warnings);
	}
	poptFreeContext(context);
	params->style.options = g_string_free(machine, !machine->len);
	params->style.demangling = demangle ? OP_DEMANGLE_NORMAL : OP_DEMANGLE_NONE;
}

void op_objdump_params_parse(op_objdump_params *params, const char *list, GPtrArray *warnings)
{
	g_auto(GStrv) pieces = g_strsplit_set(list ? list : "", ", \t\r\n", -1);
	g_autoptr(GPtrArray) words = g_ptr_array_new();
	GString *all = g_string_new(NULL);

	for (char **piece = pieces; *piece; piece++) {
		if (!**piece)
			continue;
		g_ptr_array_add(words, *piece);
		g_string_append_printf(all, "%s ", *piece);
	}
	params->words = g_string_free(all, !words->len);
	if (words->len)
		parse_words(params, words, warnings);
}

void op_objdump_params_clear(op_objdump_params *params)
{
	g_free(params->words);
	g_free(params->style.options);
}
