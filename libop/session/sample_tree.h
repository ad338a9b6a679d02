/* The sample files of a session, under {root} and {kern}. */
#pragma once

#include "libop/session/session.h"
#include "libutil/file.h"
#include "libutil/tree.h"

/* Visits every file that should be a sample file. */
bool op_sample_tree_walk(int dir, op_file_visitor *visit, void *data, GError **error);

/*
 * Adds the sample files in @dir to @session.  One that cannot be used is left out, and named in a
 * line of @warnings after @dir_name.
 */
bool op_sample_tree_read(int dir, const char *dir_name, op_session *session, GPtrArray *warnings,
			 GError **error);

/*
 * Writes the sample files of @session in @dir, and notes each in @stamps.  Of two builds of one
 * path, only the later is written, because sample files cannot tell them apart.  @old is a
 * session that is about to be removed, to take directories from, or -1.
 */
bool op_sample_tree_write(int dir, int old, const op_session *session, GHashTable *stamps,
			  GError **error);
