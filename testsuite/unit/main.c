#include <fcntl.h>
#include <unistd.h>

#include "libutil/file.h"
#include "libutil/tree.h"
#include "testsuite/unit/unit.h"

struct test {
	const char *path;
	GTestFunc run;
};

static GSList *tests;

void unit_register(const char *path, GTestFunc test)
{
	tests = g_slist_append(tests, g_memdup2(&(struct test){ path, test }, sizeof(struct test)));
}

static void remove_directory(void *path)
{
	op_remove_tree(AT_FDCWD, path, NULL);
	g_free(path);
}

const char *unit_directory(void)
{
	char *path = g_dir_make_tmp("reprofile-unit-XXXXXX", NULL);

	g_assert_nonnull(path);
	g_test_queue_destroy(remove_directory, path);
	return path;
}

void unit_write(const char *directory, const char *name, const void *data, gssize size)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	g_assert_cmpint(g_mkdir_with_parents(parent, 0755), ==, 0);
	unlink(path); /* GLib 2.74 would not truncate it */
	g_assert_true(
		g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

int main(int argc, char **argv)
{
	g_autofree char **words = g_new0(char *, argc + 2);
	char **rest = words;
	int count = argc + 1;

	words[0] = argv[0];
	words[1] = "--seed=R02S00000001000000020000000300000004";
	memcpy(words + 2, argv + 1, (argc - 1) * sizeof(*argv));
	g_test_init(&count, &rest, NULL);
	for (const GSList *link = tests; link; link = link->next)
		g_test_add_func(((struct test *)link->data)->path,
				((struct test *)link->data)->run);
	return g_test_run();
}
