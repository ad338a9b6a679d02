/*
 * A thread that does nothing but move a sampler's records into memory of ours.  With copies of
 * stacks a ring fills in a few milliseconds, which is less than it takes to read one symbol table.
 */
#pragma once

#include "pe_profiling/live/sampler.h"

typedef struct op_pump op_pump;

/* From now on, only op_sampler_layout() and op_sampler_inject() may be called on @sampler. */
op_pump *op_pump_start(op_sampler *sampler, GError **error);
void op_pump_free(op_pump *pump);

/* From now on, samples are handed over as promptly as mappings, at some cost in CPU time. */
void op_pump_hurry(op_pump *pump);

/*
 * Sleeps until there are records, one of @others has news, or @timeout milliseconds are over.
 * True at a checkpoint, which comes at least once a second: all records up to it are then ready.
 */
bool op_pump_wait(op_pump *pump, const struct pollfd *others, size_t count, int timeout);

/* Gives @sink the records that are ready. */
bool op_pump_drain(op_pump *pump, op_record_sink *sink, void *data, GError **error);

/* Stops sampling and gives @sink all the rest. */
bool op_pump_stop(op_pump *pump, op_record_sink *sink, void *data, GError **error);
