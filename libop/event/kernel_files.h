/* Reads the small files and the directories of sysfs and tracefs. */
#pragma once

#include <glib.h>

/* The text of @directory/@name without blanks around it, or NULL.  The caller frees it. */
char *op_read_attribute(const char *directory, const char *name);

/* The names in @directory/@name, with numbers in numeric order; none if it cannot be read. */
GPtrArray *op_list_attributes(const char *directory, const char *name);

/* The one of @names that is @name in any letter case, or NULL. */
const char *op_find_name(const GPtrArray *names, const char *name);
