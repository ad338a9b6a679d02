/*
 * The open events of a sampler, and the rings that they share.  Each CPU has one for samples, and
 * one for tasks and mappings, where no flood of samples can crowd them out.
 */
#pragma once

#include <poll.h>

#include "libop/record/record.h"

typedef struct op_buffers op_buffers;

/* CPUs go by their index, below @cpus.  Those from @online on are offline, and get small rings. */
op_buffers *op_buffers_new(unsigned cpus, unsigned online);
void op_buffers_free(op_buffers *buffers);

/* Takes over @fd, an event that was opened with @attr. */
void op_buffers_add(op_buffers *buffers, int fd, unsigned cpu, const struct perf_event_attr *attr);
bool op_buffers_have_events(const op_buffers *buffers);

/* Maps rings as large as this user may lock, and sends each event to its own.  Call it once. */
bool op_buffers_connect(op_buffers *buffers, bool copies_stacks, GError **error);

/* Whether any event is connected on @cpu. */
bool op_buffers_cover(const op_buffers *buffers, unsigned cpu);

/* How many of the largest records can wait on one CPU. */
unsigned op_buffers_room(const op_buffers *buffers);

/* Gives every event the ioctl @request. */
void op_buffers_control(const op_buffers *buffers, unsigned long request);

/* Sleeps until a ring wants draining, one of @others has news, or @timeout ms are over. */
void op_buffers_wait(op_buffers *buffers, struct pollfd *others, size_t count, int timeout);

/* Gives @sink what has happened so far, in time order. */
bool op_buffers_drain(op_buffers *buffers, const op_layout *layout, op_record_sink *sink,
		      void *data, GError **error);

/* All the samples that the kernel has lost, whether or not a record has said so. */
uint64_t op_buffers_lost(const op_buffers *buffers);

/* Unmaps the rings and closes the events. */
void op_buffers_close(op_buffers *buffers);
