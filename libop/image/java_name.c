#include "libop/image/java_name.h"

#include <glib.h>
#include <stdbool.h>

static const char *const primitives[128] = {
	['B'] = "byte", ['C'] = "char",	 ['D'] = "double",  ['F'] = "float", ['I'] = "int",
	['J'] = "long", ['S'] = "short", ['Z'] = "boolean", ['V'] = "void",
};

/* Appends the type at *@text, and steps over it. */
static bool take_type(const char **text, GString *out)
{
	size_t dimensions = strspn(*text, "[");
	const char *code = *text + dimensions, *end = *code == 'L' ? strchr(code, ';') : NULL;

	if (end) {
		while (++code < end)
			g_string_append_c(out, *code == '/' ? '.' : *code);
	} else if (g_ascii_isupper(*code) && primitives[(int)*code]) {
		g_string_append(out, primitives[(int)*code]);
	} else {
		return false;
	}
	while (dimensions--)
		g_string_append(out, "[]");
	*text = code + 1;
	return true;
}

char *op_java_name(const char *name)
{
	g_autoptr(GString) call = *name == 'L' ? g_string_new(NULL) : NULL;
	g_autoptr(GString) result = NULL;
	const char *arguments = call && take_type(&name, call) ? strchr(name, '(') : NULL;

	if (!arguments)
		return NULL;
	arguments++;
	g_string_append_len(g_string_append_c(call, '.'), name, arguments - name);
	for (name = arguments; *name != ')';)
		if (!take_type(&name, g_string_append(call, name > arguments ? ", " : "")))
			return NULL;
	name++;
	result = g_string_new(NULL);
	/* OProfile marks functions that share a name or an address with a suffix. */
	if (!take_type(&name, result) || !strchr("~%#", *name))
		return NULL;
	return g_strconcat(result->str, " ", call->str, ")", name, NULL);
}
