#include "libop/image/demangle.h"

#include <glib.h>
#include <setjmp.h>
#include <stdbool.h>
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "libop/image/cxx_names.h"
#include "libop/image/java_name.h"

struct output {
	GString *text;
	jmp_buf too_long;
};

/* A name can refer to its own parts, and so double in length with every few letters. */
static void append(const char *piece, size_t length, void *data)
{
	struct output *output = data;

	if (output->text->len + length > OP_LONGEST_DEMANGLED)
		longjmp(output->too_long, 1);
	g_string_append_len(output->text, piece, (gssize)length);
}

/* Older Rust names are valid C++ names too, so Rust comes first. */
static bool expand(const char *name, GString *text)
{
	const int options = DMGL_PARAMS | DMGL_ANSI;
	struct output output = { .text = text };

	if (setjmp(output.too_long))
		return false;
	if (rust_demangle_callback(name, options, append, &output))
		return true;
	g_string_truncate(text, 0);
	return cplus_demangle_v3_callback(name, options, append, &output);
}

char *op_demangle(const char *name, enum op_demangling style)
{
	const char *suffix; /* "@plt" or a symbol version */
	g_autofree char *bare = NULL;
	g_autofree char *simple = NULL;
	g_autoptr(GString) full = NULL;

	if (style == OP_DEMANGLE_NONE)
		return NULL;
	if (name[0] != '_')
		return op_java_name(name);
	suffix = strchrnul(name, '@');
	bare = g_strndup(name, suffix - name);
	full = g_string_new(NULL);
	if (!expand(bare, full))
		return NULL;
	if (style == OP_DEMANGLE_SMART)
		simple = op_simplify_name(full->str);
	return g_strconcat(simple ? simple : full->str, suffix, NULL);
}

char *op_readable_name(const char *name, enum op_demangling style)
{
	const char *version = style == OP_DEMANGLE_NONE ? NULL : strstr(name, "@@");
	g_autofree char *bare = NULL;
	char *readable;

	/* The names of generated code are free text. */
	if (!version || version == name || strpbrk(name, " /"))
		return op_demangle(name, style);
	bare = g_strndup(name, version - name);
	readable = op_demangle(bare, style);
	return readable ? readable : g_steal_pointer(&bare);
}
