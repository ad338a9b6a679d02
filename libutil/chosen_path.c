#include "libutil/chosen_path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"

#define MOST_LINKS 40
#define ON_THE_WAY (O_PATH | O_DIRECTORY)

struct walk {
	mode_t directory_mode; /* 0 if none are to be made */
	unsigned links;
	bool refused_link;
};

static bool may_be_planted(int dir, const struct stat *link)
{
	const char *sudo = g_getenv("SUDO_UID");
	struct stat parent;
	uint64_t invoker;

	if (!link->st_uid || link->st_uid == geteuid() ||
	    (sudo && op_parse_u64(sudo, 10, &invoker) && link->st_uid == invoker))
		return false;
	return !geteuid() || fstat(dir, &parent) || parent.st_mode & S_IWOTH;
}

static int open_path(struct walk *walk, int start, const char *path, int flags);

/* The link is held while it is judged and read, so it cannot be swapped in between. */
static int follow(struct walk *walk, int dir, const char *name, int flags)
{
	int failure = errno;
	op_autofd link = openat(dir, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	char target[PATH_MAX] = "";
	struct statfs system;
	struct stat status;

	if (link < 0 || fstat(link, &status) || !S_ISLNK(status.st_mode)) {
		errno = failure;
		return -1;
	}
	/* Those behind /dev/stdout and /dev/fd are the kernel's, and their text is no path. */
	if (!fstatfs(link, &system) && system.f_type == PROC_SUPER_MAGIC)
		return openat(dir, name, flags | O_CLOEXEC, 0666);
	walk->refused_link = may_be_planted(dir, &status);
	errno = walk->refused_link ? EACCES : ELOOP;
	if (walk->refused_link || ++walk->links > MOST_LINKS ||
	    readlinkat(link, "", target, sizeof(target) - 1) < 0)
		return -1;
	return open_path(walk, dir, target, flags);
}

static int open_name(struct walk *walk, int dir, const char *name, int flags)
{
	int fd = openat(dir, name, flags | O_NOFOLLOW | O_CLOEXEC, 0666);

	if (fd < 0 && errno == ENOENT && walk->directory_mode &&
	    (!mkdirat(dir, name, walk->directory_mode) || errno == EEXIST))
		fd = openat(dir, name, flags | O_NOFOLLOW | O_CLOEXEC, 0666);
	return fd >= 0 ? fd : follow(walk, dir, name, flags);
}

static int open_path(struct walk *walk, int start, const char *path, int flags)
{
	g_auto(GStrv) names = g_strsplit(path, "/", -1);
	op_autofd current = openat(start, *path == '/' ? "/" : ".", ON_THE_WAY | O_CLOEXEC);

	for (char **name = names; *name && current >= 0; name++) {
		op_autofd parent = op_steal_fd(&current);

		current =
			open_name(walk, parent, **name ? *name : ".", name[1] ? ON_THE_WAY : flags);
	}
	if (*names)
		return op_steal_fd(&current);
	errno = ENOENT;
	return -1;
}

static int open_chosen(const char *path, int flags, mode_t directory_mode, GError **error)
{
	struct walk walk = { .directory_mode = directory_mode };
	int fd = open_path(&walk, AT_FDCWD, path, flags);

	if (fd < 0)
		op_set_errno_error(error, "cannot write %s%s", path,
				   walk.refused_link ? " through a link that another user made" :
						       "");
	return fd;
}

int op_open_chosen_directory(const char *path, mode_t mode, GError **error)
{
	return open_chosen(path, O_RDONLY | O_DIRECTORY, mode, error);
}

int op_open_chosen_file(const char *path, GError **error)
{
	return open_chosen(path, O_WRONLY | O_CREAT | O_TRUNC, 0, error);
}
