/* Lists, walks and removes directories.  Walks and removals follow no symbolic link. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The names in @directory/@name, or for NULL in @directory, sorted; none if it cannot be read. */
GPtrArray *op_list_directory(const char *directory, const char *name);

/* Removes @name and all below it.  A missing one is no error. */
bool op_remove_tree(int dir, const char *name, GError **error);

typedef bool op_directory_filter(const char *path, int dir, const char *name, void *data);

/* The same, but for the directories that @is_kept chooses.  It fails unless their parents are. */
bool op_prune_tree(int dir, const char *name, op_directory_filter *is_kept, void *data,
		   GError **error);

/* Gets @path relative to the top of the walk, and the file itself as @name in @dir. */
typedef bool op_file_visitor(const char *path, int dir, const char *name, void *data,
			     GError **error);

/* Visits all but directories below @top, by name, until one visit fails.  @top may be missing. */
bool op_walk_files(int dir, const char *top, op_file_visitor *visit, void *data, GError **error);
