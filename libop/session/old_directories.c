#include "libop/session/old_directories.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "libutil/tree.h"

struct need {
	GHashTable *directories;
	struct stat model;
};

static void add_parents(GHashTable *directories, const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
		g_hash_table_add(directories, g_strndup(path, slash - path));
}

static bool is_like(const struct stat *model, int dir, const char *name)
{
	struct stat status;

	return !fstatat(dir, name, &status, AT_SYMLINK_NOFOLLOW) &&
	       status.st_mode == model->st_mode && status.st_uid == model->st_uid &&
	       status.st_gid == model->st_gid;
}

static bool is_of_use(const char *path, int dir, const char *name, void *data)
{
	const struct need *need = data;

	return g_hash_table_contains(need->directories, path) && is_like(&need->model, dir, name);
}

void op_take_old_directories(int dir, int old, const GPtrArray *paths)
{
	static const char *const tops[] = { "{root}", "{kern}" };
	g_autoptr(GHashTable) directories =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct need need = { .directories = directories };

	/* Whoever else can write to @old could put anything in the place of what was checked. */
	if (fstat(dir, &need.model) || !is_like(&need.model, old, "."))
		return;
	for (unsigned i = 0; i < paths->len; i++)
		add_parents(directories, paths->pdata[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(tops); i++)
		if (op_prune_tree(old, tops[i], is_of_use, &need, NULL))
			renameat(old, tops[i], dir, tops[i]);
}
