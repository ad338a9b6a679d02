#include "libop/image/cxx_names.h"

#include <stdbool.h>

#include "libutil/text.h"

#define MOST_ARGUMENTS 5
#define STREAMS                                                                                \
	" basic_ios basic_istream basic_ostream basic_iostream basic_streambuf basic_filebuf " \
	"basic_ifstream basic_ofstream basic_fstream basic_string_view basic_string "          \
	"basic_stringbuf basic_istringstream basic_ostringstream basic_stringstream "

/* $1 and $2 stand for the first two arguments. */
static const struct {
	const char *templates; /* each between blanks */
	const char *defaults[MOST_ARGUMENTS];
} standard_templates[] = {
	{ " vector deque list forward_list _Vector_base _Deque_base _List_base ",
	  { NULL, "allocator<$1>" } },
	{ " set multiset ", { NULL, "less<$1>", "allocator<$1>" } },
	{ " map multimap ", { NULL, NULL, "less<$1>", "allocator<pair<$1 const, $2>>" } },
	{ " unordered_set unordered_multiset ",
	  { NULL, "hash<$1>", "equal_to<$1>", "allocator<$1>" } },
	{ " unordered_map unordered_multimap ",
	  { NULL, NULL, "hash<$1>", "equal_to<$1>", "allocator<pair<$1 const, $2>>" } },
	{ " stack queue ", { NULL, "deque<$1>" } },
	{ " priority_queue ", { NULL, "vector<$1>", "less<$1>" } },
	{ " unique_ptr ", { NULL, "default_delete<$1>" } },
	{ STREAMS "istreambuf_iterator ostreambuf_iterator ",
	  { NULL, "char_traits<$1>", "allocator<$1>" } },
};

/* The first that fits applies. */
static const struct {
	const char *template, *pointer; /* what the first argument must end in */
	const char *alias;
} iterators[] = {
	{ "__normal_iterator", " const*", "$2::const_iterator" },
	{ "__normal_iterator", "*", "$2::iterator" },
	{ "_List_iterator", "", "list<$1>::iterator" },
	{ "_List_const_iterator", "", "list<$1>::const_iterator" },
};

static bool is_word_character(char c)
{
	return g_ascii_isalnum(c) || c == '_' || c == '$' || c & 0x80;
}

/* A word or one character.  The sign of an operator goes with it, so that it is no bracket. */
static size_t token_length(const char *at)
{
	static const char *const signs[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
					     "<=",  ">=",  "->",  "<",	 ">",  "," };
	size_t length = 0;

	while (is_word_character(at[length]))
		length++;
	if (length == strlen("operator") && g_str_has_prefix(at, "operator"))
		for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
			if (g_str_has_prefix(at + length, signs[i]))
				return length + strlen(signs[i]);
	return length ? length : g_str_has_prefix(at, "->") ? 2 : 1;
}

GStrv op_split_names(const char *text)
{
	g_autoptr(GString) escaped = g_string_new(NULL);
	int depth = 0;

	for (const char *at = text ? text : ""; *at; at += token_length(at)) {
		size_t length = token_length(at);

		depth += !!strchr("(<[{", *at) - !!strchr(")>]}", *at);
		g_string_append_len(escaped, at, (gssize)length);
		if (at[length - 1] == ',' && (depth > 0 || length > 1) && (at + length)[-2] != '\\')
			g_string_insert_c(escaped, (gssize)escaped->len - 1, '\\');
	}
	return op_split_list(depth ? text : escaped->str);
}

static bool is_among(const char *name, const char *names)
{
	g_autofree char *word = g_strconcat(" ", name, " ", NULL);

	return strstr(names, word);
}

static char *expand(const char *pattern, char *const *arguments)
{
	GString *text = g_string_new(NULL);

	for (const char *at = pattern; *at; at++)
		if (*at == '$')
			g_string_append(text,
					*++at == '2' && arguments[1] ? arguments[1] : arguments[0]);
		else
			g_string_append_c(text, *at);
	return g_string_free(text, false);
}

static void drop_defaults(const char *template, GStrv arguments)
{
	for (size_t i = 0; i < G_N_ELEMENTS(standard_templates); i++) {
		const char *const *defaults = standard_templates[i].defaults;

		if (!is_among(template, standard_templates[i].templates))
			continue;
		for (unsigned last = g_strv_length(arguments) - 1;
		     last < MOST_ARGUMENTS && defaults[last]; last--) {
			g_autofree char *usual = expand(defaults[last], arguments);

			if (strcmp(arguments[last], usual) != 0)
				return;
			g_clear_pointer(&arguments[last], g_free);
		}
	}
}

/* The usual way to write std::@template<@list>. */
static char *spell(const char *template, const char *list)
{
	g_auto(GStrv) arguments = op_split_names(list);
	g_autofree char *kept = NULL;

	if (!*arguments)
		return g_strdup_printf("%s<>", template);
	for (size_t i = 0; i < G_N_ELEMENTS(iterators); i++)
		if (!strcmp(template, iterators[i].template) &&
		    g_str_has_suffix(*arguments, iterators[i].pointer))
			return expand(iterators[i].alias, arguments);
	drop_defaults(template, arguments);
	kept = g_strjoinv(", ", arguments);
	if (is_among(template, STREAMS) && (!strcmp(kept, "char") || !strcmp(kept, "wchar_t")))
		return g_strconcat(*kept == 'w' ? "w" : "", template + strlen("basic_"), NULL);
	return g_strdup_printf("%s<%s>", template, kept);
}

/* A template whose list of arguments has begun. */
struct opening {
	size_t name, arguments; /* where each begins in the output */
	bool is_standard;
};

/* Ends the argument list of @opening, and returns how much of the input at @rest that used up. */
static size_t close_template(GString *out, struct opening opening, const char *rest)
{
	g_autofree char *name = NULL, *spelling = NULL;
	size_t prefix = g_str_has_prefix(rest, "::~") ? 3 : g_str_has_prefix(rest, "::") ? 2 : 0;

	if (out->str[out->len - 1] == ' ')
		g_string_truncate(out, out->len - 1);
	if (!opening.is_standard) {
		g_string_append_c(out, '>');
		return 0;
	}
	name = g_strndup(out->str + opening.name, opening.arguments - 1 - opening.name);
	spelling = spell(name, out->str + opening.arguments);
	g_string_append(g_string_truncate(out, opening.name), spelling);
	if (!prefix || !is_among(name, STREAMS) || strchr(spelling, '<') ||
	    token_length(rest + prefix) != strlen(name) || !g_str_has_prefix(rest + prefix, name))
		return 0;
	/* Constructors and destructors take the name of the typedef too. */
	g_string_append(g_string_append_len(out, rest, (gssize)prefix), spelling);
	return prefix + strlen(name);
}

/* The length of the standard library's namespaces at @at. */
static size_t standard_prefix(const char *at)
{
	static const char *const prefixes[] = { "std::__cxx11::", "std::__1::", "std::" };

	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(at, prefixes[i]))
			return strlen(prefixes[i]);
	return g_str_has_prefix(at, "__gnu_cxx::__normal_iterator<") ? strlen("__gnu_cxx::") : 0;
}

char *op_simplify_name(const char *name)
{
	static const char anonymous[] = "(anonymous namespace)::";
	g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct opening));
	GString *out = g_string_new(NULL);
	struct opening last = { 0 }; /* what the token before would begin */

	for (const char *at = name; *at;) {
		size_t prefix = at > name && at[-1] == ':' ? 0 : standard_prefix(at);
		size_t length = at[prefix] ? token_length(at + prefix) : 0;
		struct opening next = { out->len, 0, prefix };

		if (g_str_has_prefix(at + prefix, anonymous)) {
			length = strlen(anonymous);
		} else if (*at == '>' && open->len) {
			length += close_template(
				out, g_array_index(open, struct opening, open->len - 1), at + 1);
			g_array_set_size(open, open->len - 1);
		} else {
			g_string_append_len(out, at + prefix, (gssize)length);
			last.arguments = out->len;
			if (*at == '<')
				g_array_append_val(open, last);
		}
		last = next;
		at += prefix + length;
	}
	return g_string_free(out, false);
}
