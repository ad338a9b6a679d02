#include "pe_profiling/opscript/script_starter.h"

#include "libutil/text.h"

#define ABOUT                                                                                    \
	"# Run it with: opscript --script THIS-FILE RECORDING\n"                                 \
	"# A sample has event, time (in nanoseconds), cpu, pid, tid, comm, period, ip, image,\n" \
	"# symbol, stack (innermost first) and fields.\n"

struct language {
	const char *opening;
	const char *handler; /* takes its name, and a comment */
	const char *table;
	const char *entry;     /* takes the event's name, and the handler's */
	const char *character; /* takes a code point, in a string */
	const char *closing;
};

static const char *const language_names[] = { "python", "perl", NULL };
static const struct language languages[] = {
	{
		.opening = "#!/usr/bin/env python3\n" ABOUT "import json\nimport sys\n\n\n"
			   "def begin():\n    pass\n\n\n"
			   "def end():\n    pass\n\n\n"
			   "def show(sample):\n"
			   "    print(*(sample[key] for key in "
			   "(\"event\", \"time\", \"comm\", \"symbol\")),\n"
			   "          *(f\"{name}={value}\" for name, value in "
			   "sample[\"fields\"].items()))\n\n\n",
		.handler = "def %s(sample):\n%s    show(sample)\n\n\n",
		.table = "HANDLERS = {\n",
		.entry = "    \"%s\": %s,\n",
		.character = "\\U%08x",
		.closing = "}\n\nbegin()\n"
			   "for sample in map(json.loads, sys.stdin.buffer):\n"
			   "    HANDLERS.get(sample[\"event\"], show)(sample)\n"
			   "end()\n",
	},
	{
		.opening = "#!/usr/bin/env perl\n" ABOUT
			   "use strict;\nuse warnings;\nuse JSON::PP;\n\n"
			   "binmode STDOUT, ':utf8';\n\n"
			   "sub begin {\n}\n\nsub end {\n}\n\n"
			   "sub show {\n    my ($sample) = @_;\n"
			   "    my $fields = $sample->{fields};\n"
			   "    print join(' ', (map { $sample->{$_} // '-' } "
			   "qw(event time comm symbol)),\n"
			   "        map { \"$_=\" . (ref $fields->{$_} ? \"@{$fields->{$_}}\" : "
			   "$fields->{$_}) }\n"
			   "        sort keys %$fields), \"\\n\";\n}\n\n",
		.handler = "sub %s {\n    my ($sample) = @_;\n%s    show($sample);\n}\n\n",
		.table = "my %handlers = (\n",
		.entry = "    \"%s\" => \\&%s,\n",
		.character = "\\x{%x}",
		.closing = ");\n\nbegin();\n"
			   "while (my $line = <STDIN>) {\n"
			   "    my $sample = decode_json($line);\n"
			   "    ($handlers{$sample->{event}} // \\&show)->($sample);\n"
			   "}\nend();\n",
	},
};

/* What goes between double quotes.  A recording's names must never become code. */
static char *quote(const struct language *language, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *quoted = g_string_new(NULL);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		if (g_ascii_isalnum(*at) || strchr(" _-:/=,.", *at))
			g_string_append_c(quoted, *at);
		else
			g_string_append_printf(quoted, language->character, g_utf8_get_char(at));
	}
	return g_string_free(quoted, false);
}

/* It stays in @taken. */
static const char *name_handler(const char *event, GHashTable *taken)
{
	GString *name = g_string_append(g_string_new("on_"), event);
	char *result;

	g_strcanon(name->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
	while (g_hash_table_contains(taken, name->str))
		g_string_append_c(name, '_');
	result = g_string_free(name, false);
	g_hash_table_add(taken, result);
	return result;
}

bool op_write_starter(FILE *out, const char *language_name, const op_layout *layout,
		      op_tracepoints *tracepoints, GError **error)
{
	int index = op_choose(language_name, language_names, "language", error);
	const struct language *language = &languages[MAX(index, 0)];
	g_autoptr(GHashTable) handlers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) table = g_string_new(language->table);

	if (index < 0)
		return false;
	fputs(language->opening, out);
	for (uint32_t i = 0; i < layout->events->len; i++) {
		const struct op_stream_event *event = op_layout_event(layout, i);
		g_autofree char *fields =
			event->format ? op_tracepoints_field_names(tracepoints, i) : NULL;
		g_autofree char *comment =
			g_strdup_printf("    # Its fields: %s\n", fields ? fields : "");
		g_autofree char *quoted = quote(language, event->name);
		const char *handler;

		if (!g_hash_table_add(events, event->name))
			continue;
		handler = name_handler(event->name, handlers);
		fprintf(out, language->handler, handler, fields && *fields ? comment : "");
		g_string_append_printf(table, language->entry, quoted, handler);
	}
	fprintf(out, "%s%s", table->str, language->closing);
	return true;
}
