/*
 * Files by descriptor.  Whatever writes or removes here follows no symbolic link, so that root can
 * work in a directory that others can write to.  Every descriptor is closed on exec.
 */
#pragma once

#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>

/* The flags that open a directory, but not a link to one. */
#define OP_DIRECTORY_NOFOLLOW (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)

/* Closes *@fd unless it is -1, and sets it to that.  It preserves errno. */
void op_close(int *fd);
/* Declares a descriptor that is closed when it goes out of scope. */
#define op_autofd __attribute__((cleanup(op_close))) int

static inline int op_steal_fd(int *fd)
{
	int stolen = *fd;

	*fd = -1;
	return stolen;
}

/* Raises a soft limit, such as RLIMIT_NOFILE, to the hard one. */
void op_raise_limit(int resource);

/* Opens @path for reading if it is a regular file; never blocks on a FIFO.  -1 on failure. */
int op_open_regular(int dir, const char *path, GError **error);

/* Whether @name in @dir and @path both exist, and are one file. */
bool op_is_same_file(int dir, const char *name, const char *path);

#define OP_LARGEST_WHOLE_FILE (512u << 20)

/* A whole regular file up to that size, those of /proc and /sys included; NULL on failure. */
GString *op_read_file(int dir, const char *path, GError **error);

/* Reads until @size bytes or the end of the file.  Returns the number read, or -1 with errno. */
ssize_t op_read_fully(int fd, void *data, size_t size);

/* The number in a one-line file such as a sysctl, or @otherwise. */
int64_t op_read_number(int dir, const char *path, int64_t otherwise);

/* @name is only for the message. */
bool op_write_fully(int fd, const void *data, size_t size, const char *name, GError **error);

/* Makes @name anew, in place of any file or link of that name.  -1 on failure. */
int op_create_file(int dir, const char *name, mode_t mode, GError **error);

/* Writes a file so that readers find either all of it or what was there before. */
bool op_replace_file(int dir, const char *name, const void *data, size_t size, mode_t mode,
		     GError **error);
bool op_replace_file_with_parts(int dir, const char *name, const struct iovec *parts, size_t count,
				mode_t mode, GError **error);

/* Opens the directory at the relative @path, making what is missing.  -1 on failure. */
int op_make_directory(int dir, const char *path, mode_t mode, GError **error);

/* A file without a name in $TMPDIR; -1 on failure. */
int op_open_scratch_file(GError **error);
