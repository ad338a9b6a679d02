/*
 * Opens, for writing, paths that the user chose.  They may lead through symbolic links, but not
 * through one that somebody else could have planted: to root, any link of another user's (except
 * the one behind sudo); to others, such a link in a directory that all can write to.
 */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* Makes what is missing of the directory @path.  -1 with errno on failure. */
int op_open_chosen_directory(const char *path, mode_t mode, GError **error);

/* Creates or truncates the file @path.  -1 on failure. */
int op_open_chosen_file(const char *path, GError **error);
