#include "pe_profiling/live/tasks.h"

#include <fcntl.h>

#include "libutil/file.h"
#include "libutil/text.h"

enum {
	STAT_NAME = 2,
	STAT_STATE = 3,
	STAT_START_STACK = 28
};

GString *op_read_proc(int pid, const char *name)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);

	return op_read_file(AT_FDCWD, path, NULL);
}

GArray *op_list_threads(int pid)
{
	g_autofree char *path = pid ? g_strdup_printf("/proc/%d/task", pid) : g_strdup("/proc");
	g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
	GArray *ids = g_array_new(false, false, sizeof(int));
	uint64_t number;

	for (const char *name; dir && (name = g_dir_read_name(dir));)
		if (op_parse_u64(name, 10, &number))
			g_array_append_vals(ids, &(int){ (int)number }, 1);
	return ids;
}

int op_process_of(int tid)
{
	static const char label[] = "\nTgid:";
	g_autoptr(GString) status = op_read_proc(tid, "status");
	const char *line = status ? strstr(status->str, label) : NULL;

	return line ? (int)g_ascii_strtoull(line + strlen(label), NULL, 10) : 0;
}

/* A field after the name in a thread's stat file, by its number in proc(5); NULL if it is gone. */
static char *stat_field(int tid, unsigned number)
{
	/* The file of the process would add up all its threads. */
	g_autofree char *name = g_strdup_printf("task/%d/stat", tid);
	g_autoptr(GString) stat = op_read_proc(tid, name);
	const char *at = stat ? strrchr(stat->str, ')') : NULL;

	for (unsigned field = STAT_NAME; at && field < number; field++)
		at = strchr(at + 1, ' ');
	return at ? g_strndup(at + 1, strcspn(at + 1, " ")) : NULL;
}

/* The letter that /proc gives for its state; a thread that is gone counts as dead. */
static char state_of(int tid)
{
	g_autofree char *state = stat_field(tid, STAT_STATE);

	return state ? *state : 'X';
}

uint64_t op_first_stack_pointer(int pid)
{
	g_autofree char *address = stat_field(pid, STAT_START_STACK);

	return address ? g_ascii_strtoull(address, NULL, 10) : 0;
}

bool op_is_blocked(int tid)
{
	return strchr("SDTt", state_of(tid));
}

bool op_is_running(int tid, bool with_siblings)
{
	g_autoptr(GArray) siblings = NULL;

	if (!strchr("ZX", state_of(tid)))
		return true;
	siblings = with_siblings ? op_list_threads(tid) : NULL;
	return siblings && siblings->len > 1; /* a first thread that has ended stays listed */
}

void op_list_descendants(int pid, GArray *pids)
{
	g_autoptr(GArray) threads = op_list_threads(pid);

	for (unsigned i = 0; i < threads->len; i++) {
		g_autofree char *name =
			g_strdup_printf("task/%d/children", g_array_index(threads, int, i));
		g_autoptr(GString) children = op_read_proc(pid, name);
		int child;

		for (char *at = children ? children->str : "";
		     (child = (int)g_ascii_strtoull(at, &at, 10));) {
			g_array_append_val(pids, child);
			op_list_descendants(child, pids);
		}
	}
}
