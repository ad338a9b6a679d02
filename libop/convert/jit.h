/*
 * Names the generated code of one process.  What its runtime tells is applied in time order with
 * the samples, so an address gets a new site whenever new code takes it.  A site whose code is told
 * of late is named then.
 */
#pragma once

#include "libop/convert/address_space.h"

typedef struct op_jit op_jit;

/* @birth is the record time at which the process began, or 0.  The arguments must outlive it. */
op_jit *op_jit_new(op_session *session, const struct op_code_sources *sources, uint32_t pid,
		   uint64_t birth);
/* For a process that was forked at @birth, and so has the code that its @parent had then. */
op_jit *op_jit_fork(op_jit *parent, uint32_t pid, uint64_t birth);
/* Names what can still be named first. */
void op_jit_free(op_jit *jit);

void op_jit_add_jitdump(op_jit *jit, const char *path);

/* Applies what the runtime did up to the record time @now. */
void op_jit_advance(op_jit *jit, uint64_t now);

/* The site of @address, in the anonymous @mapping, at @now. */
uint32_t op_jit_site(op_jit *jit, const struct op_mapping *mapping, uint64_t address,
		     bool is_return, uint64_t now);
