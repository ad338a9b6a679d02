/* Describes what was there before sampling began, in records such as the kernel sends. */
#pragma once

#include "libop/record/record.h"
#include "pe_profiling/live/tasks.h"

/* The records for @sink have no bytes. */
bool op_describe_process(int pid, op_record_sink *sink, void *data, GError **error);

/* The same for @pid and its descendants, or with 0 for every process. */
bool op_describe_family(int pid, op_record_sink *sink, void *data, GError **error);

/* A SWITCH record for each thread of @pid that is blocked now. */
bool op_describe_blocked(int pid, op_record_sink *sink, void *data, GError **error);

/* The kernel's text as a mapping of @path, and its modules. */
bool op_describe_kernel(const char *path, uint64_t start, uint64_t size, op_record_sink *sink,
			void *data, GError **error);
