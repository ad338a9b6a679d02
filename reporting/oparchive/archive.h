/* The tree that oparchive fills, or only lists the contents of. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct op_archive {
	int dir;	  /* -1 to print the names of files instead of copying them */
	GHashTable *done; /* the places that have been filled */
} op_archive;

/* Makes the directory @path if need be.  With no @path, it only lists. */
bool op_archive_open(op_archive *archive, const char *path, GError **error);
void op_archive_clear(op_archive *archive);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_archive, op_archive_clear)

/* Opens the directory at the absolute @place within the archive, making it.  -1 on failure. */
int op_archive_directory(const op_archive *archive, const char *place, GError **error);

/*
 * Copies the file @source, with its time and permissions, to the absolute @place within the
 * archive. A missing file is skipped, and so is a place that has been filled.
 */
bool op_archive_add(op_archive *archive, const char *source, const char *place, GError **error);
