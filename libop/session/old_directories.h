/*
 * Making and removing directories is most of the cost of sample files, and one run mostly needs
 * the same as the last.
 */
#pragma once

#include <glib.h>

/*
 * Moves those directories of the session in @old that lead to any of @paths into @dir, which has
 * none yet.  They arrive empty of files, and only if their owner and mode are those of @dir.
 * What is left of @old is fit only for removal.
 */
void op_take_old_directories(int dir, int old, const GPtrArray *paths);
