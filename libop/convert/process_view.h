/* The file system and the ids as a process sees them, which in a container are not ours. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct op_process_view {
	uint32_t own_pid; /* in its innermost namespace */
	uid_t user;
	int64_t started; /* nanoseconds since the epoch, rounded down */
};

/* False if the process is gone. */
bool op_process_view_read(uint32_t pid, struct op_process_view *view);

/* The root directory of a process; -1 if it is gone, or not ours to look at. */
int op_process_root_open(uint32_t pid);

/* Opens @path, with @flags and without blocking, as if @root were the root directory. */
int op_open_inside(int root, const char *path, int flags);
