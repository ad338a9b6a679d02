/* The parts of the program that writes the event files at build time. */
#pragma once

#include "libop/event/event_table.h"

/* Writes a directory under @base for each core table of libpfm4. */
bool op_generate_from_libpfm4(const char *corrections_path, const char *base, GError **error);

/* Writes OProfile's table for the CPU type @directory, with descriptions from those under @base. */
bool op_generate_spellings(const char *path, const char *base, const char *directory,
			   GError **error);
