#include "libop/convert/process_view.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libutil/clock.h"
#include "libutil/file.h"

/* In /proc/PID/stat, counted from the field after the name. */
#define START_TIME_FIELD 19

/* Number @index, or the last if there are fewer, on the line with @label; else @otherwise. */
static uint32_t status_number(const GString *status, const char *label, unsigned index,
			      uint32_t otherwise)
{
	char *text = strstr(status->str, label);
	uint32_t number = otherwise;

	text = text ? text + strlen(label) : NULL;
	for (unsigned i = 0; text && *text == '\t' && g_ascii_isdigit(text[1]) && i <= index; i++)
		number = g_ascii_strtoull(text, &text, 10);
	return number;
}

bool op_process_view_read(uint32_t pid, struct op_process_view *view)
{
	g_autofree char *path = g_strdup_printf("/proc/%u", pid);
	op_autofd dir = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	g_autoptr(GString) status = op_read_file(dir, "status", NULL);
	g_autoptr(GString) line = op_read_file(dir, "stat", NULL);
	const char *name_end = line ? strrchr(line->str, ')') : NULL;
	g_auto(GStrv) fields = name_end && name_end[1] ? g_strsplit(name_end + 2, " ", -1) : NULL;

	if (!status || !fields || g_strv_length(fields) <= START_TIME_FIELD)
		return false;
	view->own_pid = status_number(status, "\nNSpid:", UINT_MAX, pid);
	view->user = status_number(status, "\nUid:", 1, 0);
	view->started = op_time_after(op_now(CLOCK_REALTIME) - op_now(CLOCK_BOOTTIME),
				      g_ascii_strtoull(fields[START_TIME_FIELD], NULL, 10) *
					      (OP_SECOND / sysconf(_SC_CLK_TCK)));
	return true;
}

int op_process_root_open(uint32_t pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/root", pid);

	return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int op_open_inside(int root, const char *path, int flags)
{
	struct open_how how = {
		.flags = flags | O_CLOEXEC | (flags & O_PATH ? 0 : O_NONBLOCK | O_NOCTTY),
		.resolve = RESOLVE_IN_ROOT,
	};
	int fd = (int)syscall(SYS_openat2, root, path, &how, sizeof(how));

	/* Before Linux 5.6, absolute links lead out of it.  Old seccomp filters refuse the call. */
	if (fd < 0 && (errno == ENOSYS || errno == EPERM))
		fd = openat(root, path + strspn(path, "/"), (int)how.flags);
	return fd;
}
