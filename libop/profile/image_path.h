/* Finds binaries by base name under the directories of --image-path. */
#pragma once

#include "libop/session/session.h"

/* Lists all files below @dirs, which may be NULL.  Each of those is tried under @root first. */
GHashTable *op_image_path_index(const char *root, char *const *dirs);

/* The paths that may be @image's, which stay those of @index; NULL if there are none. */
const GPtrArray *op_image_path_find(GHashTable *index, const struct op_session_image *image);
