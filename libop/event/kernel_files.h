/* Reads the small files  of sysfs and tracefs. */
#pragma once

#include <glib.h>

/* The text of @directory/@name without blanks around it, or NULL.  The caller frees it. */
char *op_read_attribute(const char *directory, const char *name);

/* The one of @names that is @name in any letter case, or NULL. */
const char *op_find_name(const GPtrArray *names, const char *name);
