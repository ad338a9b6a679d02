/*
 * A thread that starts while we attach to its process may inherit our events and get its own too.
 * For each event and CPU, the first descriptor to sample a thread is the one that counts.
 */
#pragma once

#include "libop/record/record.h"

typedef struct op_overlap op_overlap;

op_overlap *op_overlap_new(void);
void op_overlap_free(op_overlap *overlap);

/* Give it every record in order.  True for a sample that another descriptor accounts for. */
bool op_overlap_is_repeat(op_overlap *overlap, const struct op_record *record);
