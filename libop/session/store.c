#include "libop/session/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "libop/session/journal.h"
#include "libop/session/load.h"
#include "libop/session/sample_file.h"
#include "libop/session/sample_tree.h"
#include "libop/session/statistics.h"
#include "libutil/chosen_path.h"
#include "libutil/error.h"
#include "libutil/tree.h"

#define LOCK_NAME ".lock"
/* A new session is prepared under one name, and an old one awaits its removal under the other. */
#define INCOMING ".incoming"
#define OUTGOING ".outgoing"
#define UNREMOVED ".unremoved"
#define UNREAD OP_JOURNAL_NAME ".unread"

struct op_store {
	char *chosen_path; /* NULL for the default */
	char *samples_path;
	int top, samples, lock, current;
	const op_session *session;
	op_journal *journal;
	GHashTable *stamps; /* of the sample files that were written */
};

static int lock_holder(int fd)
{
	struct flock lock = { .l_type = F_WRLCK };

	return fcntl(fd, F_GETLK, &lock) || lock.l_type == F_UNLCK ? 0 : MAX(lock.l_pid, 1);
}

int op_store_writer(const char *samples_path)
{
	g_autofree char *path = g_build_filename(samples_path, LOCK_NAME, NULL);
	op_autofd fd = op_open_regular(AT_FDCWD, path, NULL);

	return fd < 0 ? 0 : lock_holder(fd);
}

static bool take_lock(op_store *store, GError **error)
{
	struct flock lock = { .l_type = F_WRLCK };

	store->lock = openat(store->samples, LOCK_NAME,
			     O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0664);
	if (store->lock < 0 || faccessat(store->samples, ".", W_OK, AT_EACCESS) ||
	    faccessat(store->top, ".", W_OK, AT_EACCESS))
		return op_fail_errno(error, "cannot write there");
	/* Some network file systems have no locks, which is no reason not to profile. */
	if (!fcntl(store->lock, F_SETLK, &lock) || (errno != EACCES && errno != EAGAIN))
		return true;
	return op_fail(error, OP_ERROR_INVALID, "process %d is recording there",
		       lock_holder(store->lock));
}

static int open_top(const char *path, GError **error)
{
	g_autoptr(GError) cause = NULL;
	int dir = op_open_chosen_directory(path, 0775, &cause);

	if (dir < 0 && errno == ENOTDIR)
		op_set_error(error, OP_ERROR_INVALID, "Passed session-dir %s is not a directory",
			     path);
	else if (dir < 0)
		g_propagate_error(error, g_steal_pointer(&cause));
	return dir;
}

static bool open_directories(op_store *store, GError **error)
{
	const char *path = store->chosen_path;

	store->top = open_top(path ? path : OP_DEFAULT_SESSION_DIR, error);
	if (store->top >= 0)
		store->samples =
			op_make_directory(store->top, "samples", path ? 0700 : 0775, error);
	return store->samples >= 0 && take_lock(store, error);
}

static void close_directories(op_store *store)
{
	g_clear_pointer(&store->journal, op_journal_free);
	op_close(&store->current);
	op_close(&store->lock);
	op_close(&store->samples);
	op_close(&store->top);
}

op_store *op_store_open(const char *path, GError **error)
{
	g_autofree char *top_path =
		g_canonicalize_filename(path ? path : OP_DEFAULT_SESSION_DIR, NULL);
	g_autoptr(op_store) store = g_new0(op_store, 1);
	g_autoptr(GError) cause = NULL;

	store->samples = store->lock = store->current = -1;
	store->stamps = op_file_stamps_new();
	store->chosen_path = g_strdup(path);
	store->samples_path = g_build_filename(top_path, "samples", NULL);
	if (open_directories(store, &cause))
		return g_steal_pointer(&store);
	op_set_error(error, OP_ERROR_INVALID,
		     "%s\nCannot keep a session in %s; choose another place with --session-dir.",
		     cause->message, top_path);
	return NULL;
}

void op_store_free(op_store *store)
{
	close_directories(store);
	g_hash_table_unref(store->stamps);
	g_free(store->chosen_path);
	g_free(store->samples_path);
	g_free(store);
}

const char *op_store_samples_path(const op_store *store)
{
	return store->samples_path;
}

int op_store_samples_dir(const op_store *store)
{
	return store->samples;
}

static op_session *load_current(op_store *store, GPtrArray *warnings, GError **error)
{
	g_autofree char *path = g_build_filename(store->samples_path, "current", NULL);
	op_autofd dir = openat(store->samples, "current", OP_DIRECTORY_NOFOLLOW);

	if (dir >= 0)
		return op_session_load(dir, path, warnings, error);
	if (errno == ENOENT)
		return op_session_new();
	op_set_errno_error(error, "cannot open %s", path);
	return NULL;
}

/* The new journal takes its place, and it may hold what nothing else does. */
static bool keep_unread_journal(op_store *store, GError **error)
{
	op_autofd current = openat(store->samples, "current", OP_DIRECTORY_NOFOLLOW);
	op_autofd dir = openat(current, OP_JOURNAL_DIRECTORY, OP_DIRECTORY_NOFOLLOW);

	for (unsigned number = 1;; number++) {
		g_autofree char *name =
			number > 1 ? g_strdup_printf(UNREAD ".%u", number) : g_strdup(UNREAD);

		if (dir < 0 || !linkat(dir, OP_JOURNAL_NAME, dir, name, 0) || errno == ENOENT)
			return true;
		if (errno != EEXIST)
			break;
	}
	op_set_errno_error(error, "cannot keep the unread journal of %s/current",
			   store->samples_path);
	return false;
}

op_session *op_store_load_current(op_store *store, GPtrArray *warnings, GError **error)
{
	unsigned known_warnings = warnings->len;
	g_autoptr(op_session) found = load_current(store, warnings, error);

	if (!found)
		return NULL;
	if (faccessat(store->samples, "current", W_OK, AT_EACCESS) && errno != ENOENT) {
		op_set_errno_error(error, "cannot add to %s/current", store->samples_path);
		return NULL;
	}
	if (warnings->len > known_warnings && !keep_unread_journal(store, error))
		return NULL;
	return op_session_name_unchanged(found);
}

static bool stop_at_file(const char *path G_GNUC_UNUSED, int dir G_GNUC_UNUSED,
			 const char *name G_GNUC_UNUSED, void *data G_GNUC_UNUSED,
			 GError **error G_GNUC_UNUSED)
{
	return false;
}

/* In doubt, it is not empty. */
static bool current_is_empty(op_store *store)
{
	op_autofd dir = openat(store->samples, "current", OP_DIRECTORY_NOFOLLOW);
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(op_session) session = NULL;

	if (dir < 0)
		return errno == ENOENT;
	if (op_sample_tree_walk(dir, stop_at_file, NULL, NULL))
		session = load_current(store, warnings, NULL);
	return session && !session->counts.len && !warnings->len;
}

static bool move(op_store *store, const char *from, const char *to, GError **error)
{
	return !renameat(store->samples, from, store->samples, to) || errno == ENOENT ||
	       op_fail_errno(error, "cannot rename %s to %s", from, to);
}

/* What another user left, as root does after sudo, can only be moved out of the way. */
static bool discard(op_store *store, const char *name, GError **error)
{
	g_autofree char *aside = g_strdup_printf(UNREMOVED "-%" G_GINT64_FORMAT, g_get_real_time());

	return op_remove_tree(store->samples, name, NULL) || move(store, name, aside, error);
}

/* Removing a large session takes long enough to lose samples, so that waits until the end. */
static bool rotate(op_store *store, GError **error)
{
	bool made_room = current_is_empty(store) ?
				 move(store, "current", OUTGOING, error) :
				 move(store, "previous", OUTGOING, error) &&
					 move(store, "current", "previous", error);

	return made_room && move(store, INCOMING, "current", error);
}

static bool say_where(const op_store *store, bool ok, GError **error)
{
	if (!ok)
		g_prefix_error(error, "in %s: ", store->samples_path);
	return ok;
}

/* As by the `make clean` that is being profiled. */
static bool was_removed(int dir)
{
	struct stat status;

	return !fstat(dir, &status) && !status.st_nlink;
}

static bool start_over(op_store *store, GError **error)
{
	close_directories(store);
	return say_where(store, open_directories(store, error), error);
}

bool op_store_begin(op_store *store, const op_session *session, bool append, GError **error)
{
	store->session = session;
	if (was_removed(store->samples) && !start_over(store, error))
		return false;
	if (discard(store, INCOMING, error) && discard(store, OUTGOING, error))
		store->current = op_make_directory(store->samples, append ? "current" : INCOMING,
						   0755, error);
	if (store->current >= 0)
		store->journal = op_journal_create(store->current, session, error);
	return say_where(store, store->journal && (append || rotate(store, error)), error);
}

bool op_store_flush(op_store *store, GError **error)
{
	return say_where(store, op_journal_flush(store->journal, error), error);
}

static bool remove_sample_files(op_store *store, GError **error)
{
	return op_remove_tree(store->current, "{root}", error) &&
	       op_remove_tree(store->current, "{kern}", error);
}

/* Without sample files OProfile sees no session; with some of them it would see a wrong one. */
static bool write_sample_files(op_store *store, int old, GError **error)
{
	if (remove_sample_files(store, error) &&
	    op_sample_tree_write(store->current, old, store->session, store->stamps, error))
		return true;
	remove_sample_files(store, NULL);
	g_prefix_error(error, "all samples are kept and reports work, but OProfile's own sample "
			      "files are missing: ");
	return false;
}

static bool replace_sample_files(op_store *store, GError **error)
{
	op_autofd old = openat(store->samples, OUTGOING, OP_DIRECTORY_NOFOLLOW);
	bool written;

	/* The disk may have no room for two.  A failure here is met again, and reported, below. */
	op_remove_tree(old, OP_JOURNAL_DIRECTORY, NULL);
	written = op_journal_flush(store->journal, error) && write_sample_files(store, old, error);
	return discard(store, OUTGOING, written ? error : NULL) && written;
}

bool op_store_write_samples(op_store *store, GError **error)
{
	if (was_removed(store->current) &&
	    !(start_over(store, error) && op_store_begin(store, store->session, false, error)))
		return false;
	return say_where(store, replace_sample_files(store, error), error);
}

bool op_store_finish(op_store *store, GError **error)
{
	const op_session *session = store->session;
	g_autofree char *abi = op_sample_file_abi();
	bool ok = op_statistics_write(store->current, session, error) &&
		  op_journal_close(store->journal, store->stamps, error) &&
		  op_replace_file(store->top, "abi", abi, strlen(abi), 0644, error) &&
		  op_log_append(store->samples, op_session_last_run(session), error);

	return say_where(store, ok, error);
}
