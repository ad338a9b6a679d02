/* The buffers through which the kernel hands over records. */
#pragma once

#include "libop/record/record.h"

struct op_ring {
	struct perf_event_mmap_page *control; /* NULL until it is mapped */
	const unsigned char *data;
	uint64_t size, head, tail;
	uint64_t full_at;      /* the head when it last had no room for its largest record; or 0 */
	uint64_t gap_until;    /* records of tasks may be missing from the tail up to this time */
	bool tells_of_tasks;   /* its losses are given as op_record_loses_tasks(), without bytes */
	struct op_record next; /* the record at the tail, while it is being drained */
	void *scratch;	       /* for a record that wraps around the end */
};

/* @size is a power of two, of at least a page.  False with errno on failure. */
bool op_ring_map(struct op_ring *ring, int fd, size_t size);
void op_ring_unmap(struct op_ring *ring);

/*
 * Gives @sink the records up to the time @horizon from all @rings, merged into time order.
 *
 * Take @horizon from the clock before the call.  Whatever caused one of these records, such as the
 * mapping that a sample is in, was then complete and is seen too, on whichever CPU it happened.
 * Mappings and execs from while a ring of tasks had no room count as part of its loss.
 */
bool op_rings_drain(struct op_ring *rings, size_t count, const op_layout *layout, uint64_t horizon,
		    op_record_sink *sink, void *data, GError **error);
