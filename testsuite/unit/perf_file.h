/* Writes a perf.data for a test, field by field, in either byte order. */
#pragma once

#include "libop/record/recording.h"

#define PERF_FILE_ROUND 68

typedef struct perf_file {
	struct perf_event_attr attr; /* of its one event */
	bool swap;
	GString *records;
	size_t record_start;
} perf_file;

/* Its samples have an address, a task, a time and a CPU, and so have its other records. */
perf_file perf_file_new(bool swap);
void perf_file_clear(perf_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(perf_file, perf_file_clear)

/* Appends a number of @size bytes. */
void perf_file_put(perf_file *file, uint64_t value, size_t size);
void perf_file_begin(perf_file *file, uint32_t type, uint16_t misc);
void perf_file_end(perf_file *file);
/* Ends a record of the kernel's, with its task, time and CPU. */
void perf_file_end_with(perf_file *file, uint32_t pid, uint64_t time, uint32_t cpu);

void perf_file_sample(perf_file *file, uint32_t pid, uint64_t time, uint64_t ip);
void perf_file_mmap(perf_file *file, uint16_t misc, uint32_t pid, uint64_t time,
		    struct op_mmap map);
void perf_file_round(perf_file *file);

/* All of it, in pipe form or in file form. */
GString *perf_file_bytes(const perf_file *file, bool as_pipe);

/* Saves @size bytes in @directory, and opens them. */
op_recording *perf_file_open(const char *directory, const void *bytes, size_t size, GError **error);
