#include "libop/profile/image_path.h"

#include <fcntl.h>

#include "libutil/text.h"
#include "libutil/tree.h"

/* The kernel calls the module in a-b.ko "a_b". */
static char *search_key(const char *name)
{
	return g_str_has_suffix(name, ".ko") ? g_strdelimit(g_strdup(name), "-", '_') :
					       g_strdup(name);
}

static bool index_file(const char *path, int dir G_GNUC_UNUSED, const char *name, void *index,
		       GError **error G_GNUC_UNUSED)
{
	g_autofree char *key = search_key(name);
	g_autofree char *real = realpath(path, NULL);
	GPtrArray *paths = g_hash_table_lookup(index, key);

	if (!paths) {
		paths = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(index, g_steal_pointer(&key), paths);
	}
	if (real && !g_ptr_array_find_with_equal_func(paths, real, g_str_equal, NULL))
		g_ptr_array_add(paths, g_steal_pointer(&real));
	return true;
}

GHashTable *op_image_path_index(const char *root, char *const *dirs)
{
	GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)g_ptr_array_unref);

	for (char *const *dir = dirs; dir && *dir; dir++) {
		g_autofree char *rooted = g_build_filename(root, *dir, NULL);
		g_autofree char *top =
			realpath(g_file_test(rooted, G_FILE_TEST_IS_DIR) ? rooted : *dir, NULL);

		if (top)
			op_walk_files(AT_FDCWD, top, index_file, index, NULL);
	}
	return index;
}

const GPtrArray *op_image_path_find(GHashTable *index, const struct op_session_image *image)
{
	const char *base_name = op_base_name(image->path);
	g_autofree char *name =
		g_strconcat(base_name, image->kind == OP_IMAGE_KERNEL_PART ? ".ko" : "", NULL);
	g_autofree char *key = search_key(name);
	const GPtrArray *found = g_hash_table_lookup(index, key);

	/* OProfile files a vmlinux that was named without a directory as it does a module. */
	return found ? found : g_hash_table_lookup(index, base_name);
}
