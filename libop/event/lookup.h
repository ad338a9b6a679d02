/* Finds the encodings of one name, in whichever source has it. */
#pragma once

#include "libop/event/catalog.h"
#include "libop/event/event_spec.h"
#include "libop/event/pmu.h"
#include "libop/event/resolver.h"

/* Sampling with stacks multiplies minimum counts by this. */
#define OP_STACKS_FACTOR 15

struct op_resolver {
	op_catalog *catalog;
	GPtrArray *pmus; /* NULL until op_resolver_pmus() */
};

/* It takes over @catalog. */
op_resolver *op_resolver_new_for(op_catalog *catalog);

/* Adds the names nearest to @name to the message of @error. */
void op_resolver_suggest_events(op_resolver *resolver, const char *name, GError **error);

const GPtrArray *op_resolver_pmus(op_resolver *resolver);

/*
 * Gives the new @event its texts and encodings.  If no source has the name, it has no encodings and
 * that is no error.  For a mask name that the event lacks, the error is OP_ERROR_NOT_FOUND.
 */
bool op_look_up(op_resolver *resolver, const op_event_spec *spec, struct op_event *event,
		GError **error);
