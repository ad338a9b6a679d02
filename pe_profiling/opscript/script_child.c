#include "pe_profiling/opscript/script_child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"

#define LONGEST_FIRST_LINE 256

/* As the kernel has it, all that follows the interpreter is one argument. */
static bool add_interpreter(GPtrArray *words, const char *path, GError **error)
{
	op_autofd fd = op_open_regular(AT_FDCWD, path, error);
	char start[LONGEST_FIRST_LINE + 1] = "", *line = start;

	if (fd < 0)
		return false;
	op_read_fully(fd, start, LONGEST_FIRST_LINE);
	line += op_skip_byte_order_mark(start) - start;
	line[strcspn(line, "\r\n")] = '\0';
	if (g_str_has_prefix(line, "#!")) {
		g_auto(GStrv) parts = g_strsplit_set(g_strstrip(line + strlen("#!")), " \t", 2);

		for (char **part = parts; *part; part++)
			g_ptr_array_add(words, g_strdup(g_strchug(*part)));
	} else if (g_str_has_suffix(path, ".py")) {
		g_ptr_array_add(words, g_strdup("python3"));
	} else if (g_str_has_suffix(path, ".pl")) {
		g_ptr_array_add(words, g_strdup("perl"));
	}
	return true;
}

static bool spawn(struct op_script_child *child, char *const *words, GError **error)
{
	posix_spawn_file_actions_t actions;
	int ends[2], failure;

	if (pipe2(ends, O_CLOEXEC))
		return op_fail_errno(error, "cannot make a pipe");
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
	failure = posix_spawnp(&child->pid, words[0], &actions, NULL, words, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[0]);
	if (failure) {
		close(ends[1]);
		errno = failure;
		return op_fail_errno(error,
				     "a script needs a #! line, or the suffix .py or .pl, and its "
				     "interpreter; cannot run %s",
				     words[0]);
	}
	child->input = fdopen(ends[1], "w");
	signal(SIGPIPE, SIG_IGN);
	return true;
}

bool op_script_child_start(struct op_script_child *child, const char *path, GError **error)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);

	child->path = path;
	if (!add_interpreter(words, path, error))
		return false;
	/* So that it is taken neither for an option nor for a program on PATH. */
	g_ptr_array_add(words, g_strconcat(*path == '/' ? "" : "./", path, NULL));
	g_ptr_array_add(words, NULL);
	return spawn(child, (char *const *)words->pdata, error);
}

bool op_script_child_finish(struct op_script_child *child, GError **error)
{
	int status = 0;

	fclose(child->input);
	if (waitpid(child->pid, &status, 0) < 0)
		return op_fail_errno(error, "cannot wait for %s", child->path);
	if (WIFSIGNALED(status))
		return op_fail(error, OP_ERROR_INVALID, "%s was killed by signal %d", child->path,
			       WTERMSIG(status));
	return !WEXITSTATUS(status) || op_fail(error, OP_ERROR_INVALID, "%s exited with status %d",
					       child->path, WEXITSTATUS(status));
}
