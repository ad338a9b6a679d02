#pragma once

#include <glib.h>

/*
 * Fills in a directory name for one process of a parallel job: %h is the host, %p this process, %r
 * the rank that the launcher gave it, and %% a percent sign.  Any other % stays as it is.
 */
char *op_expand_dir_pattern(const char *pattern, GError **error);
