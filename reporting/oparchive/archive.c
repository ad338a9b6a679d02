#include "reporting/oparchive/archive.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "libutil/chosen_path.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"
#include "libutil/visible.h"

bool op_archive_open(op_archive *archive, const char *path, GError **error)
{
	archive->done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	archive->dir = -1;
	if (!path)
		return true;
	archive->dir = op_open_chosen_directory(path, 0777, error);
	if (archive->dir < 0)
		return false;
	return !op_is_same_file(archive->dir, ".", "/") ||
	       op_fail(error, OP_ERROR_INVALID,
		       "Invalid --output-directory: / would overwrite the files themselves.");
}

void op_archive_clear(op_archive *archive)
{
	if (archive->done)
		op_close(&archive->dir);
	g_clear_pointer(&archive->done, g_hash_table_unref);
}

int op_archive_directory(const op_archive *archive, const char *place, GError **error)
{
	/* A path from a session may have "..", which must not lead out of the archive. */
	g_autofree char *inside = g_canonicalize_filename(place, "/");
	g_autofree char *relative = g_strconcat(".", inside, NULL);

	return op_make_directory(archive->dir, relative, 0777, error);
}

static bool copy_file(int from, int dir, const char *name, GError **error)
{
	op_autofd to = -1;
	struct stat status;
	ssize_t sent;

	if (fstat(from, &status))
		return op_fail_errno(error, "cannot read it");
	to = op_create_file(dir, name, status.st_mode & 0777, error);
	if (to < 0)
		return false;
	do
		sent = sendfile(to, from, NULL, 1 << 30);
	while (sent > 0);
	if (!sent && !futimens(to, (struct timespec[]){ status.st_atim, status.st_mtim }) &&
	    !close(op_steal_fd(&to)))
		return true;
	op_set_errno_error(error, "cannot write %s", name);
	unlinkat(dir, name, 0);
	return false;
}

static bool add(const op_archive *archive, const char *source, const char *place, GError **error)
{
	g_autofree char *directory = g_path_get_dirname(place);
	const char *name = op_base_name(place);
	op_autofd from = op_open_regular(AT_FDCWD, source, error);
	op_autofd dir = from < 0 ? -1 : op_archive_directory(archive, directory, error);

	return dir >= 0 &&
	       (op_is_same_file(dir, name, source) || copy_file(from, dir, name, error));
}

bool op_archive_add(op_archive *archive, const char *source, const char *place, GError **error)
{
	if (!g_file_test(source, G_FILE_TEST_EXISTS) ||
	    !g_hash_table_add(archive->done, g_strdup(place)))
		return true;
	if (archive->dir < 0) {
		op_put_visible(stdout, source);
		putchar('\n');
	} else if (!add(archive, source, place, error)) {
		g_prefix_error(error, "cannot archive %s: ", source);
		return false;
	}
	return true;
}
