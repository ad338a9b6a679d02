/* Finds the encodings of one name, in whichever source has it. */
#pragma once

#include "libop/event/catalog.h"
#include "libop/event/event_spec.h"
#include "libop/event/pmu.h"

struct op_resolver {
	op_catalog *catalog;
	GPtrArray *pmus; /* NULL until op_resolver_pmus() */
};

const GPtrArray *op_resolver_pmus(op_resolver *resolver);

/*
 * Gives the new @event its texts and encodings.  If no source has the name, it has no encodings and
 * that is no error.  For a mask name that the event lacks, the error is OP_ERROR_NOT_FOUND.
 */
bool op_look_up(op_resolver *resolver, const op_event_spec *spec, struct op_event *event,
		GError **error);
