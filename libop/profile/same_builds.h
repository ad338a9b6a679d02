/* Recognises one build under the different paths that it has in the sessions of different hosts. */
#pragma once

#include "libop/session/session.h"

typedef struct op_same_builds op_same_builds;

/* @sum must outlive it. */
op_same_builds *op_same_builds_new(const op_session *sum);
void op_same_builds_free(op_same_builds *builds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_same_builds, op_same_builds_free)

/*
 * Gives the images and programs of @next the names under which the sum already has those builds.
 * After that, @next is good only for being merged into the sum.
 */
void op_same_builds_rename(op_same_builds *builds, op_session *next);
