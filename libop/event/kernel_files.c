#include "libop/event/kernel_files.h"

#include <fcntl.h>

#include "libutil/file.h"

char *op_read_attribute(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	GString *text = op_read_file(AT_FDCWD, path, NULL);

	return text ? g_strstrip(g_string_free(text, false)) : NULL;
}

static int by_version(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *op_list_attributes(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *entry; entries && (entry = g_dir_read_name(entries));)
		g_ptr_array_add(names, g_strdup(entry));
	g_ptr_array_sort(names, by_version);
	return names;
}

const char *op_find_name(const GPtrArray *names, const char *name)
{
	for (unsigned i = 0; i < names->len; i++)
		if (!g_ascii_strcasecmp(names->pdata[i], name))
			return names->pdata[i];
	return NULL;
}
