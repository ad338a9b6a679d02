/* The mapfile.csv that tells which of a vendor's JSON files belong to which CPUs. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct op_map_row {
	char *pattern;	 /* for op_cpuid_matches() */
	char *path;	 /* of a JSON file, or a directory of them */
	char *top;	 /* the directory of the mapfile */
	const char *pmu; /* of events that do not name their own */
};

/*
 * The rows for core events whose files are in @directory, from the mapfiles in it, just below it or
 * above it: an array that owns its struct op_map_row.  If @cpuid is given, all JSON files in
 * @directory are for that CPU unless a mapfile says otherwise.
 */
GArray *op_mapfile_rows(const char *directory, const char *cpuid, GError **error);

/* What op_cpuid_matches() takes for a mapfile's regular expression.  The caller frees it. */
char *op_glob_from_regex(const char *regex);
