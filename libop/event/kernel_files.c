#include "libop/event/kernel_files.h"

#include <fcntl.h>

#include "libutil/file.h"

char *op_read_attribute(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	GString *text = op_read_file(AT_FDCWD, path, NULL);

	return text ? g_strstrip(g_string_free(text, false)) : NULL;
}

const char *op_find_name(const GPtrArray *names, const char *name)
{
	for (unsigned i = 0; i < names->len; i++)
		if (!g_ascii_strcasecmp(names->pdata[i], name))
			return names->pdata[i];
	return NULL;
}
