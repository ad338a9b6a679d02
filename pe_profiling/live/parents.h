/*
 * Keeps children from taking their parent's samples.
 *
 * When a task gives way to one that has inherited all its events, the kernel saves itself work by
 * exchanging the two sets.  If the child then ends, the parent is left with a period that starts
 * anew, so one that works briefly between children is hardly ever sampled.  An idle event that
 * cannot be inherited prevents that.  It also makes switches between the children dearer, so only
 * a thread that has outlived several gets one.
 */
#pragma once

#include "libop/event/event.h"
#include "libop/record/record.h"

typedef struct op_parents op_parents;

/* @event, which is sampled, must outlive it. */
op_parents *op_parents_new(const struct op_event *event);
void op_parents_free(op_parents *parents);

/* Give it every record in order, and soon. */
void op_parents_follow(op_parents *parents, const struct op_record *record);
