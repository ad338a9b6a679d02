#pragma once

#include <stddef.h>

typedef void op_job(size_t index, void *data);

/*
 * Runs @job for each index below @count, starting them in order, on as many threads as there are
 * CPUs to use.  The caller's is one of them, so it is done even if no other can be started.
 */
void op_run_in_parallel(size_t count, op_job *job, void *data);
