/* Which source files to show, and where they are now. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct op_source_search {
	GStrv search_dirs, base_dirs;
	GStrv included, excluded; /* globs; an empty list is no filter */
} op_source_search;

void op_source_search_clear(op_source_search *search);

bool op_source_is_wanted(const op_source_search *search, const char *path);

/* Where to read the file that debug information calls @path; the caller frees it. */
char *op_source_locate(const op_source_search *search, const char *path);
