/* The events that the kernel defines for every CPU, under perf's names. */
#pragma once

#include "libop/event/event.h"

struct op_generic_event {
	const char *name, *alias;
	uint32_t type;
	uint64_t config;
	const char *description;
};

/* In any letter case; NULL if there is none. */
const struct op_generic_event *op_generic_event_find(const char *name);

/* Makes @event that event, leaving its period and modes alone. */
void op_generic_event_apply(const struct op_generic_event *generic, struct op_event *event);
