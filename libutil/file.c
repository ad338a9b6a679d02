#include "libutil/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "libutil/error.h"

/* Beyond any path that can be opened.  It bounds the depth of a walk. */
#define LONGEST_WALKED_PATH 8192
#define MOST_HELD 128
#define HELD_PER_THREAD 8
#define DIRECTORY_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

void op_close(int *fd)
{
	int number = errno;

	if (*fd >= 0)
		close(op_steal_fd(fd));
	errno = number;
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

bool op_replace_file(int dir, const char *name, const void *data, size_t size, mode_t mode,
		     GError **error)
{
	g_autofree char *draft = g_strdup_printf("%s.%d~", name, getpid());
	op_autofd fd = op_create_file(dir, draft, mode, error);

	if (fd < 0)
		return false;
	if (op_write_fully(fd, data, size, name, error)) {
		if (!close(op_steal_fd(&fd)) && !renameat(dir, draft, dir, name))
			return true;
		op_set_errno_error(error, "cannot write %s", name);
	}
	unlinkat(dir, draft, 0);
	return false;
}

int op_make_directory(int dir, const char *path, mode_t mode, GError **error)
{
	g_autofree char *copy = g_strdup(path);
	op_autofd current = -1;
	char *rest;

	for (char *name = strtok_r(copy, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
		int parent = current < 0 ? dir : current;
		int child = openat(parent, name, DIRECTORY_FLAGS);

		if (child < 0 && errno == ENOENT &&
		    (!mkdirat(parent, name, mode) || errno == EEXIST))
			child = openat(parent, name, DIRECTORY_FLAGS);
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

static int is_child(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

struct walk {
	GString *path;
	op_file_visitor *visit_file, *leave_directory;
	void *data;
};

static bool walk_entry(struct walk *walk, int dir, const char *name, int type, GError **error);

static bool walk_children(struct walk *walk, int dir, GError **error)
{
	struct dirent **entries;
	int count = scandirat(dir, ".", &entries, is_child, by_name);
	size_t length = walk->path->len;
	bool ok = true;

	if (count < 0)
		return op_fail_errno(error, "cannot read %s", walk->path->str);
	for (int i = 0; i < count; i++) {
		g_string_append(g_string_append_c(walk->path, '/'), entries[i]->d_name);
		ok = ok && walk_entry(walk, dir, entries[i]->d_name, entries[i]->d_type, error);
		g_string_truncate(walk->path, length);
		free(entries[i]);
	}
	free(entries);
	return ok;
}

static bool walk_entry(struct walk *walk, int dir, const char *name, int type, GError **error)
{
	if (walk->path->len > LONGEST_WALKED_PATH)
		return op_fail(error, OP_ERROR_UNSUPPORTED,
			       "%.60s... has paths of more than %d bytes; remove it",
			       walk->path->str, LONGEST_WALKED_PATH);
	if (type == DT_DIR || type == DT_UNKNOWN) {
		op_autofd child = openat(dir, name, DIRECTORY_FLAGS);

		if (child >= 0)
			return walk_children(walk, child, error) &&
			       (!walk->leave_directory ||
				walk->leave_directory(walk->path->str, dir, name, walk->data,
						      error));
		if (errno == ENOENT)
			return true;
		if (errno != ENOTDIR && errno != ELOOP)
			return op_fail_errno(error, "cannot read %s", walk->path->str);
	}
	return walk->visit_file(walk->path->str, dir, name, walk->data, error);
}

bool op_walk_files(int dir, const char *top, op_file_visitor *visit, void *data, GError **error)
{
	g_autoptr(GString) path = g_string_new(top);
	struct walk walk = { path, visit, NULL, data };

	return walk_entry(&walk, dir, top, DT_UNKNOWN, error);
}

static bool remove_file(const char *path, int dir, const char *name, void *data G_GNUC_UNUSED,
			GError **error)
{
	return !unlinkat(dir, name, 0) || op_fail_errno(error, "cannot remove %s", path);
}

/*
 * A removed directory gives up its block when it is last closed, and some file systems then wait
 * for the disk to discard it.  So they are held open, and closed by several threads at once.
 */
struct removed {
	int fds[MOST_HELD];
	int count, next;
};

static void *close_removed(void *data)
{
	struct removed *removed = data;

	for (int at; (at = g_atomic_int_add(&removed->next, 1)) < removed->count;)
		close(removed->fds[at]);
	return NULL;
}

static void release_removed(struct removed *removed)
{
	GThread *closers[MOST_HELD / HELD_PER_THREAD];
	int count = removed->count / HELD_PER_THREAD;

	for (int i = 0; i < count; i++)
		closers[i] = g_thread_try_new("closer", close_removed, removed, NULL);
	close_removed(removed);
	for (int i = 0; i < count; i++)
		g_clear_pointer(&closers[i], g_thread_join);
	removed->count = removed->next = 0;
}

static bool remove_directory(const char *path, int dir, const char *name, void *data,
			     GError **error)
{
	struct removed *removed = data;
	int held;

	if (removed->count == MOST_HELD)
		release_removed(removed);
	held = openat(dir, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	/* Where descriptors may be scarce, they are left to those who need them. */
	if (held >= sysconf(_SC_OPEN_MAX) / 4)
		op_close(&held);
	if (held >= 0)
		removed->fds[removed->count++] = held;
	return !unlinkat(dir, name, AT_REMOVEDIR) || op_fail_errno(error, "cannot remove %s", path);
}

bool op_remove_tree(int dir, const char *name, GError **error)
{
	g_autoptr(GString) path = g_string_new(name);
	struct removed removed = { .count = 0 };
	struct walk walk = { path, remove_file, remove_directory, &removed };
	bool ok = walk_entry(&walk, dir, name, DT_UNKNOWN, error);

	release_removed(&removed);
	return ok;
}

bool op_is_same_file(int dir, const char *name, const char *path)
{
	struct stat a, b;

	return !fstatat(dir, name, &a, 0) && !stat(path, &b) && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}
