#include "libutil/places.h"

#include <fcntl.h>
#include <unistd.h>

#include "libutil/file.h"

char *op_data_directory(void)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *beside =
		program ? g_canonicalize_filename("../../share/oprofile", program) : NULL;

	if (beside && g_file_test(beside, G_FILE_TEST_IS_DIR))
		return g_steal_pointer(&beside);
	return g_strdup(OP_DATADIR);
}

static int open_own_directory(const char *path, mode_t forbidden)
{
	op_autofd dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct stat status;

	if (dir < 0 || fstat(dir, &status) || status.st_uid != geteuid() ||
	    status.st_mode & forbidden)
		return -1;
	return op_steal_fd(&dir);
}

int op_open_cache_directory(void)
{
	const char *top = g_get_user_cache_dir();
	g_autofree char *above = g_path_get_dirname(top);
	g_autofree char *ours = g_build_filename(top, PACKAGE, NULL);
	/* Under sudo, HOME may be somebody else's, where root must leave nothing. */
	op_autofd parent = open_own_directory(access(top, F_OK) ? above : top, 0);

	if (parent < 0 || g_mkdir_with_parents(ours, S_IRWXU))
		return -1;
	return open_own_directory(ours, S_IRWXG | S_IRWXO);
}
