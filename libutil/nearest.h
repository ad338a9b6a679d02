#pragma once

#include <glib.h>

/*
 * Appends a line such as "Did you mean a, b or c?" to the message of @error, with those of @names
 * that @word may be a misspelling or a part of.  If none is near, the message stays as it is.
 */
void op_suggest_names(GError **error, const char *word, const GPtrArray *names);
