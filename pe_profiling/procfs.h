/* Describes what was there before sampling began, in the records that the kernel would have sent.
 */
#pragma once

#include "libop/record/record.h"

/* The ids of the threads of @pid, or with 0 of all processes, as a GArray of int. */
GArray *op_list_threads(int pid);

/* The process that the thread @tid belongs to; 0 if there is no such thread. */
int op_process_of(int tid);

/* Whether the thread @tid, or @with_siblings any thread of its process, has not ended. */
bool op_is_running(int tid, bool with_siblings);

/* Appends the ids of the children of @pid, and of theirs, to @pids, a GArray of int. */
void op_list_descendants(int pid, GArray *pids);

/* The records for @sink have no bytes.  With @pid 0, every process is described. */
bool op_describe_processes(int pid, op_record_sink *sink, void *data, GError **error);

/* A SWITCH record for each thread of @pid that is blocked now. */
bool op_describe_blocked(int pid, op_record_sink *sink, void *data, GError **error);

/* The kernel's text as a mapping of @path, and its modules. */
bool op_describe_kernel(const char *path, uint64_t start, uint64_t size, op_record_sink *sink,
			void *data, GError **error);
