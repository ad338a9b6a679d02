#include "libop/image/demangle.h"

#include <glib.h>
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "libop/image/cxx_names.h"
#include "libop/image/java_name.h"

char *op_demangle(const char *name, enum op_demangling style)
{
	const char *suffix; /* "@plt" or a symbol version */
	g_autofree char *bare = NULL;
	g_autofree char *readable = NULL;

	if (style == OP_DEMANGLE_NONE)
		return NULL;
	if (name[0] != '_')
		return op_java_name(name);
	suffix = strchrnul(name, '@');
	bare = g_strndup(name, suffix - name);
	readable = cplus_demangle(bare, DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI);
	if (readable && style == OP_DEMANGLE_SMART) {
		g_autofree char *full = readable;

		readable = op_simplify_name(full);
	}
	return readable ? g_strconcat(readable, suffix, NULL) : NULL;
}
