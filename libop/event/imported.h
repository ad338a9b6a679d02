/* The index of the tables that the user has imported. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct op_imported_table {
	char *pattern;	 /* for op_cpuid_matches() */
	char *pmu;	 /* "cpu" unless the CPU is hybrid */
	char *directory; /* under op_imported_base() */
};

/* The caller frees it. */
char *op_imported_base(void);

/* An empty index: a GArray that owns its struct op_imported_table. */
GArray *op_imported_new(void);
void op_imported_add(GArray *index, const char *pattern, const char *pmu, const char *directory);

/* Appends the saved rows, newest first, to @index.  There need not be any. */
bool op_imported_read(GArray *index, GError **error);

/* Saves @index, without rows that an earlier one hides. */
bool op_imported_write(const GArray *index, GError **error);
