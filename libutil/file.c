#include "libutil/file.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "libutil/error.h"

void op_close(int *fd)
{
	int number = errno;

	if (*fd >= 0)
		close(op_steal_fd(fd));
	errno = number;
}

void op_raise_limit(int resource)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(resource, &limit);
}

int op_open_regular(int dir, const char *path, GError **error)
{
	op_autofd fd = openat(dir, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		op_set_errno_error(error, "cannot open %s", path);
	else if (!S_ISREG(status.st_mode))
		op_set_error(error, OP_ERROR_INVALID, "%s is not a regular file", path);
	else
		return op_steal_fd(&fd);
	return -1;
}

ssize_t op_read_fully(int fd, void *data, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)data + done, size - done));

		if (got < 0)
			return -1;
		if (!got)
			break;
		done += got;
	}
	return (ssize_t)done;
}

GString *op_read_file(int dir, const char *path, GError **error)
{
	op_autofd fd = op_open_regular(dir, path, error);
	g_autoptr(GString) text = NULL;
	struct stat status = { 0 };

	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status) && status.st_size > OP_LARGEST_WHOLE_FILE) {
		op_set_error(error, OP_ERROR_UNSUPPORTED,
			     "%s is larger than %u MiB, the limit for a file of its kind", path,
			     OP_LARGEST_WHOLE_FILE >> 20);
		return NULL;
	}
	text = g_string_new(NULL);
	for (;;) {
		/* Files in /proc claim no size. */
		size_t length = text->len,
		       room = MAX(MAX(length, BUFSIZ - 1), (size_t)status.st_size + 1);
		ssize_t got = op_read_fully(
			fd, g_string_set_size(text, length + room)->str + length, room);

		if (got < 0) {
			op_set_errno_error(error, "cannot read %s", path);
			return NULL;
		}
		g_string_truncate(text, length + got);
		if ((size_t)got < room)
			return g_steal_pointer(&text);
	}
}

int64_t op_read_number(int dir, const char *path, int64_t otherwise)
{
	g_autoptr(GString) text = op_read_file(dir, path, NULL);
	gint64 value;

	if (text && g_ascii_string_to_signed(g_strstrip(text->str), 10, G_MININT64, G_MAXINT64,
					     &value, NULL))
		return value;
	return otherwise;
}

bool op_write_fully(int fd, const void *data, size_t size, const char *name, GError **error)
{
	for (size_t done = 0; done < size;) {
		ssize_t put = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));

		if (put < 0)
			return op_fail_errno(error, "cannot write %s", name);
		done += put;
	}
	return true;
}

int op_create_file(int dir, const char *name, mode_t mode, GError **error)
{
	const int flags = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
	int fd = openat(dir, name, flags, mode);

	if (fd < 0 && errno == EEXIST && !unlinkat(dir, name, 0))
		fd = openat(dir, name, flags, mode);
	if (fd < 0)
		op_set_errno_error(error, "cannot create %s", name);
	return fd;
}

bool op_replace_file_with_parts(int dir, const char *name, const struct iovec *parts, size_t count,
				mode_t mode, GError **error)
{
	g_autofree char *draft = g_strdup_printf("%s.%d~", name, getpid());
	op_autofd fd = op_create_file(dir, draft, mode, error);
	size_t done = 0;

	if (fd < 0)
		return false;
	while (done < count &&
	       op_write_fully(fd, parts[done].iov_base, parts[done].iov_len, name, error))
		done++;
	if (done == count) {
		if (!close(op_steal_fd(&fd)) && !renameat(dir, draft, dir, name))
			return true;
		op_set_errno_error(error, "cannot write %s", name);
	}
	unlinkat(dir, draft, 0);
	return false;
}

bool op_replace_file(int dir, const char *name, const void *data, size_t size, mode_t mode,
		     GError **error)
{
	return op_replace_file_with_parts(dir, name, &(struct iovec){ (void *)data, size }, 1, mode,
					  error);
}

int op_make_directory(int dir, const char *path, mode_t mode, GError **error)
{
	g_autofree char *copy = g_strdup(path);
	op_autofd current = -1;
	char *rest;

	for (char *name = strtok_r(copy, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
		int parent = current < 0 ? dir : current;
		int child = openat(parent, name, OP_DIRECTORY_NOFOLLOW);

		if (child < 0 && errno == ENOENT &&
		    (!mkdirat(parent, name, mode) || errno == EEXIST))
			child = openat(parent, name, OP_DIRECTORY_NOFOLLOW);
		if (child < 0) {
			op_set_errno_error(error, "cannot make the directory %s%s", path,
					   errno == ENOTDIR ? " (links are not followed)" : "");
			return -1;
		}
		op_close(&current);
		current = child;
	}
	return op_steal_fd(&current);
}

bool op_is_same_file(int dir, const char *name, const char *path)
{
	struct stat a, b;

	return !fstatat(dir, name, &a, 0) && !stat(path, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

int op_open_scratch_file(GError **error)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), PACKAGE "-XXXXXX", NULL);
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		op_set_errno_error(error, "cannot make a file in %s; set TMPDIR to another place",
				   g_get_tmp_dir());
	else
		unlink(path);
	return fd;
}
