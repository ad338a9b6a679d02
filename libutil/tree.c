#include "libutil/tree.h"

#include <dirent.h>
#include <errno.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"

/* Beyond any path that can be opened.  It bounds the depth of a walk. */
#define LONGEST_WALKED_PATH 8192
#define MOST_HELD 128
#define HELD_PER_THREAD 8

static int by_version(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *op_list_directory(const char *directory, const char *name)
{
	g_autofree char *path = g_build_filename(directory, name, NULL);
	g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *entry; entries && (entry = g_dir_read_name(entries));)
		g_ptr_array_add(names, g_strdup(entry));
	g_ptr_array_sort(names, by_version);
	return names;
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
		op_autofd child = openat(dir, name, OP_DIRECTORY_NOFOLLOW);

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
	op_directory_filter *is_kept; /* or NULL */
	void *data;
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

	if (removed->is_kept && removed->is_kept(path, dir, name, removed->data))
		return true;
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

bool op_prune_tree(int dir, const char *name, op_directory_filter *is_kept, void *data,
		   GError **error)
{
	g_autoptr(GString) path = g_string_new(name);
	struct removed removed = { .is_kept = is_kept, .data = data };
	struct walk walk = { path, remove_file, remove_directory, &removed };
	bool ok = walk_entry(&walk, dir, name, DT_UNKNOWN, error);

	release_removed(&removed);
	return ok;
}

bool op_remove_tree(int dir, const char *name, GError **error)
{
	return op_prune_tree(dir, name, NULL, NULL, error);
}
