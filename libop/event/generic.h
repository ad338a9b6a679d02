/* The events that the kernel defines for every CPU, under perf's names. */
#pragma once

#include "libop/event/event.h"

struct op_generic_event {
	char name[32];
	const char *alias;
	uint32_t type;
	uint64_t config;
	char description[64];
};

/* Finds a software, hardware or cache event, in any letter case. */
bool op_generic_find(const char *name, struct op_generic_event *found);

/* Visits those of one PERF_TYPE_*. */
void op_generic_list(uint32_t type, op_event_visitor *visit, void *data);
