/* Demangled C++ names, as text. */
#pragma once

#include <glib.h>

/*
 * @name as a programmer would write it: without std::, anonymous namespaces and the standard
 * library's default template arguments, and with its typedefs.  The caller frees it.
 */
char *op_simplify_name(const char *name);

/* Like op_split_list(), but a comma within brackets or in `operator,` is part of a name. */
GStrv op_split_names(const char *text);
