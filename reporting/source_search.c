#include "reporting/source_search.h"

#include <fnmatch.h>

void op_source_search_clear(op_source_search *search)
{
	g_strfreev(search->search_dirs);
	g_strfreev(search->base_dirs);
	g_strfreev(search->included);
	g_strfreev(search->excluded);
}

static bool matches(GStrv globs, const char *path)
{
	g_auto(GStrv) components = g_strsplit(path, "/", -1);

	for (char **glob = globs; *glob; glob++) {
		if (!fnmatch(*glob, path, 0))
			return true;
		for (char **component = components; *component; component++)
			if (!fnmatch(*glob, *component, 0))
				return true;
	}
	return false;
}

bool op_source_is_wanted(const op_source_search *search, const char *path)
{
	return (!*search->included || matches(search->included, path)) &&
	       !matches(search->excluded, path);
}

char *op_source_locate(const op_source_search *search, const char *path)
{
	const char *rest = path;

	for (char **base = search->base_dirs; *base && rest == path; base++)
		if (g_str_has_prefix(path, *base))
			rest += strlen(*base);
	for (char **dir = search->search_dirs; *dir; dir++) {
		g_autofree char *candidate = g_build_filename(*dir, rest, NULL);

		if (g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
			return g_steal_pointer(&candidate);
	}
	return g_strdup(path);
}
