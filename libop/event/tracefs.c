#include "libop/event/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <mntent.h>
#include <stdio.h>
#include <unistd.h>

#include "libop/event/kernel_files.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"
#include "libutil/tree.h"

#define USUAL_PLACE "/sys/kernel/tracing"

/* Where tracefs is mounted, else where debugfs would mount it on demand, else NULL. */
static char *find_mount(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *place = NULL, line[2 * PATH_MAX];
	struct mntent mount;

	while (mounts && getmntent_r(mounts, &mount, line, sizeof(line))) {
		if (!strcmp(mount.mnt_type, "tracefs")) {
			g_free(place);
			place = g_strdup(mount.mnt_dir);
			break;
		}
		if (!place && !strcmp(mount.mnt_type, "debugfs"))
			place = g_build_filename(mount.mnt_dir, "tracing", NULL);
	}
	if (mounts)
		endmntent(mounts);
	return place;
}

static bool refuse_user(const char *path, GError **error)
{
	return op_fail(
		error, OP_ERROR_DENIED,
		"Tracepoints need the right to read %s. Run as root, or have root open tracefs "
		"to your group: mount -o remount,mode=750,gid=GROUP " USUAL_PLACE,
		path);
}

/* The directory of the subsystems. */
static char *find_events(GError **error)
{
	const char *chosen = op_getenv("TRACEFS_PATH");
	g_autofree char *root = chosen ? g_strdup(chosen) : find_mount();
	g_autofree char *events = g_build_filename(root ? root : USUAL_PLACE, "events", NULL);

	if (!faccessat(AT_FDCWD, events, R_OK | X_OK, AT_EACCESS))
		return g_steal_pointer(&events);
	if (errno == EACCES || errno == EPERM)
		refuse_user(events, error);
	else if (root)
		op_set_errno_error(error, "Tracepoints need tracefs, but cannot be read in %s",
				   events);
	else
		op_set_error(error, OP_ERROR_UNSUPPORTED,
			     "Tracepoints need tracefs, which is not mounted. As root, run: "
			     "mount -t tracefs nodev " USUAL_PLACE);
	return NULL;
}

/* Beside the subsystems and the tracepoints there are files that control them. */
static bool is_chosen(const char *name, const char *pattern)
{
	return !fnmatch(pattern, name, FNM_CASEFOLD) && strcmp(name, "enable") != 0 &&
	       strcmp(name, "filter") != 0;
}

/* The matching tracepoints, each as subsystem:name. */
static GPtrArray *match(const char *events, const char *subsystem, const char *name)
{
	g_autoptr(GPtrArray) subsystems = op_list_directory(events, NULL);
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);

	for (unsigned i = 0; i < subsystems->len; i++) {
		const char *each = subsystems->pdata[i];
		/* The records of ftrace's own tracers are not for counting, unless asked for. */
		bool wanted = strcmp(each, "ftrace") ? is_chosen(each, subsystem) :
						       !strcmp(each, subsystem);
		g_autoptr(GPtrArray) names = wanted ? op_list_directory(events, each) : NULL;

		for (unsigned j = 0; names && j < names->len; j++)
			if (is_chosen(names->pdata[j], name))
				g_ptr_array_add(found,
						g_strconcat(each, ":", names->pdata[j], NULL));
	}
	return found;
}

static bool add_tracepoint(const char *directory, const char *name, GPtrArray *events,
			   GError **error)
{
	g_autofree char *below = g_strdelimit(g_strdup(name), ":", '/');
	g_autofree char *path = g_build_filename(directory, below, "format", NULL);
	g_autoptr(GError) cause = NULL;
	g_autoptr(GString) format = op_read_file(AT_FDCWD, path, &cause);
	const char *id = format ? strstr(format->str, "\nID: ") : NULL;
	struct op_event *event;

	if (op_error_is(cause, OP_ERROR_DENIED))
		return refuse_user(path, error);
	if (!id)
		return op_fail(error, OP_ERROR_CORRUPT, "%s gives no tracepoint ID", path);
	event = op_event_new();
	op_event_describe(event, name, "Kernel tracepoint", NULL);
	op_event_add_encoding(event, "tracepoint", PERF_TYPE_TRACEPOINT,
			      g_ascii_strtoull(id + strlen("\nID: "), NULL, 10));
	event->format = g_string_free(g_steal_pointer(&format), false);
	g_ptr_array_add(events, event);
	return true;
}

bool op_tracefs_find(const char *subsystem, const char *name, GPtrArray *events, GError **error)
{
	g_autofree char *directory = find_events(error);
	g_autoptr(GPtrArray) names = directory ? match(directory, subsystem, name) : NULL;

	for (unsigned i = 0; names && i < names->len; i++)
		if (!add_tracepoint(directory, names->pdata[i], events, error))
			return false;
	return names;
}

bool op_tracefs_list(op_event_visitor *visit, void *data, GError **error)
{
	g_autofree char *directory = find_events(error);
	g_autoptr(GPtrArray) names = directory ? match(directory, "*", "*") : NULL;

	for (unsigned i = 0; names && i < names->len; i++)
		visit(names->pdata[i], NULL, "", data);
	return names;
}
