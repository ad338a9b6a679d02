/* Samples events in some tasks or on the whole system, and yields one stream of records. */
#pragma once

#include <poll.h>

#include "libop/record/record.h"
#include "pe_profiling/live/cpus.h"
#include "pe_profiling/live/stack_sampling.h"

enum op_target_kind {
	OP_TARGET_COMMAND,
	OP_TARGET_PROCESS,
	OP_TARGET_SYSTEM
};

struct op_sampling {
	GPtrArray *events; /* of struct op_event */
	enum op_unwinding unwinding;
	bool with_fields; /* of tracepoints */
	enum op_target_kind target;
	int pid; /* a command is sampled from its exec on */
};

typedef struct op_sampler op_sampler;

op_sampler *op_sampler_open(const struct op_sampling *sampling, GError **error);
void op_sampler_free(op_sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_sampler, op_sampler_free)

/*
 * What runs already is followed from the opening on, but sampled only from this call on.  Read it
 * from /proc in between, so that no sample is older than what is known of its process.  Only
 * the off-cpu event of a process yields records before this call, samples among them.
 */
void op_sampler_enable(const op_sampler *sampler);

const op_layout *op_sampler_layout(const op_sampler *sampler);

/* A new watch for the CPUs that it misses. */
op_cpu_watch *op_sampler_watch_cpus(const op_sampler *sampler);

/* How many of the largest records can wait on one CPU. */
unsigned op_sampler_room(const op_sampler *sampler);

/* Sleeps until a ring wants draining, one of @others has news, or @timeout ms are over. */
void op_sampler_wait(op_sampler *sampler, struct pollfd *others, size_t count, int timeout);

/* Gives @sink what has happened so far. */
bool op_sampler_drain(op_sampler *sampler, op_record_sink *sink, void *data, GError **error);

/* Stops sampling and gives @sink all the rest, with losses that the kernel had not yet reported. */
bool op_sampler_stop(op_sampler *sampler, op_record_sink *sink, void *data, GError **error);

/* Gives @sink a record that we made up, with bytes as the kernel would have written them. */
bool op_sampler_inject(const op_sampler *sampler, struct op_record record, op_record_sink *sink,
		       void *data, GError **error);
