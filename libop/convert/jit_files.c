#include "libop/convert/jit_files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "libop/image/agent_dump.h"
#include "libutil/clock.h"
#include "libutil/file.h"
#include "libutil/text.h"

/* Files are stamped by a clock that only moves with the timer tick. */
#define STAMP_LAG (20 * OP_MILLISECOND)

static int open_outer_root(const struct op_code_sources *sources)
{
	if (!sources->local && !sources->root && !sources->same_host)
		return -1;
	return open(sources->root ? sources->root : "/", O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Where the process has gone, ours is the only guess. */
static int open_root(const struct op_jit_files *files)
{
	int root = files->sources->local ? op_process_root_open(files->pid) : -1;

	return root < 0 ? open_outer_root(files->sources) : root;
}

/*
 * Ids are used again, so of a past recording only the files that were written in its time count.
 * But a process that it found running, and that still is, may have written at any time of its life.
 */
static void limit_to_recording(struct op_jit_files *files, uint64_t birth)
{
	const struct op_code_sources *sources = files->sources;
	struct op_process_view living;

	if (!birth && op_process_view_read(files->pid, &living) &&
	    living.started < sources->began) {
		files->view.started = living.started;
		return;
	}
	if (!files->view.started)
		files->view.started = sources->began;
	files->last_write = op_time_after(sources->unchanged_since, OP_SECOND);
}

void op_jit_files_init(struct op_jit_files *files, const struct op_code_sources *sources,
		       uint32_t pid, uint64_t birth)
{
	op_autofd root = -1;

	*files = (struct op_jit_files){ .sources = sources, .pid = pid, .last_write = INT64_MAX };
	if (!sources->local || !op_process_view_read(pid, &files->view))
		files->view = (struct op_process_view){ pid, geteuid(), 0 };
	if (birth && sources->clock_origin)
		files->view.started = op_time_after(sources->clock_origin, birth);
	if (!sources->local && !sources->root)
		limit_to_recording(files, birth);
	root = open_root(files);
	files->tmp = op_open_inside(root, "tmp", O_PATH | O_DIRECTORY);
}

/* As OProfile does; else they would fill /tmp. */
static void remove_spent_dump(const struct op_jit_files *files)
{
	g_autofree char *name = g_strdup_printf("%u.dump", files->view.own_pid);
	op_autofd root = op_process_root_open(files->pid);
	op_autofd dir = op_open_inside(files->tmp, OP_DUMP_DIRECTORY, O_PATH | O_DIRECTORY);

	if (root < 0 && errno == ENOENT)
		unlinkat(dir, name, 0);
}

void op_jit_files_clear(struct op_jit_files *files)
{
	if (files->logs[OP_JIT_AGENT_DUMP] && files->sources->removes_dumps)
		remove_spent_dump(files);
	for (unsigned i = 0; i < OP_JIT_FORMATS; i++)
		g_clear_pointer(&files->logs[i], op_jit_log_free);
	op_close(&files->tmp);
}

/* Anyone can put a file or a link in /tmp, and an earlier process with the id may have left one. */
static bool is_trusted(const struct op_jit_files *files, int fd)
{
	struct stat status;

	if (fstat(fd, &status))
		return false;
	return S_ISREG(status.st_mode) && status.st_nlink <= 1 &&
	       (!status.st_uid || status.st_uid == files->view.user) &&
	       op_nanoseconds(status.st_mtim) + STAMP_LAG >= files->view.started &&
	       op_nanoseconds(status.st_mtim) <= files->last_write;
}

static void open_log(struct op_jit_files *files, enum op_jit_format format, int dir,
		     const char *path)
{
	op_autofd fd = files->logs[format] || dir < 0 ?
			       -1 :
			       op_open_inside(dir, path, O_RDONLY | O_NOFOLLOW);

	if (fd >= 0 && is_trusted(files, fd))
		files->logs[format] =
			op_jit_log_new(op_steal_fd(&fd), format, files->sources->clock_origin);
}

bool op_is_jitdump_path(const char *path)
{
	return g_str_has_suffix(path, ".dump") && g_str_has_prefix(op_base_name(path), "jit-");
}

/* The kernel's records give a path as the process sees it, but /proc gives it as we do. */
void op_jit_files_add_jitdump(struct op_jit_files *files, const char *path)
{
	op_autofd root = open_root(files);
	op_autofd outer = open_outer_root(files->sources);

	open_log(files, OP_JIT_JITDUMP, root, path);
	open_log(files, OP_JIT_JITDUMP, outer, path);
}

void op_jit_files_refresh(struct op_jit_files *files, bool is_last)
{
	g_autofree char *dump = g_strdup_printf(OP_DUMP_DIRECTORY "/%u.dump", files->view.own_pid);
	g_autofree char *map = g_strdup_printf("perf-%u.map", files->view.own_pid);

	open_log(files, OP_JIT_AGENT_DUMP, files->tmp, dump);
	open_log(files, OP_JIT_PERF_MAP, files->tmp, map);
	for (unsigned i = 0; i < OP_JIT_FORMATS; i++)
		if (files->logs[i])
			op_jit_log_refresh(files->logs[i], is_last);
}
