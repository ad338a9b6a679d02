/* Turns vendors' JSON into event files in the user's data directory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * @directory is all or part of Intel's perfmon or the kernel's pmu-events; see op_mapfile_rows().
 * Nothing is written unless every file can be read.  Appends a line to @notes for each table.
 */
bool op_import_json(const char *directory, const char *cpuid, GPtrArray *notes, GError **error);
