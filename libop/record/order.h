/*
 * Puts records in time order, keeping those of one time as they came.  What does not fit in memory
 * waits in a temporary file, so the order is exact however far apart records are.
 */
#pragma once

#include "libop/record/record.h"

typedef struct op_order op_order;

/* Holds about @memory bytes of records at most.  @layout must outlive it. */
op_order *op_order_new(const op_layout *layout, uint32_t memory);
void op_order_free(op_order *order);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_order, op_order_free)

/* Copies the bytes of @record, to be released at @time. */
bool op_order_add(op_order *order, const struct op_record *record, uint64_t time, GError **error);

/* Gives @sink every record whose time is at most @limit. */
bool op_order_release(op_order *order, uint64_t limit, op_record_sink *sink, void *data,
		      GError **error);
