/* The processes and threads that /proc lists. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* OProfile's words for a process id that leads nowhere. */
#define OP_NO_SUCH_PROCESS "Unable to find process information for process %d."

/* The file @name of the task @pid, or NULL. */
GString *op_read_proc(int pid, const char *name);

/* The ids of the threads of @pid, or with 0 of all processes, as a GArray of int. */
GArray *op_list_threads(int pid);

/* The process that the thread @tid belongs to; 0 if there is no such thread. */
int op_process_of(int tid);

/* Whether the thread @tid sleeps or is stopped. */
bool op_is_blocked(int tid);

/* Whether the thread @tid, or @with_siblings any thread of its process, has not ended. */
bool op_is_running(int tid, bool with_siblings);

/* Where the stack of @pid stood when its program began; 0 if it is gone, or not ours to know. */
uint64_t op_first_stack_pointer(int pid);

/* Appends the ids of the children of @pid, and of theirs, to @pids, a GArray of int. */
void op_list_descendants(int pid, GArray *pids);
