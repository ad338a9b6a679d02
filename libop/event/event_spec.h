/* The syntax of an event specification.  What its names mean is for the resolver. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct op_event_spec {
	char *head;	/* all before the first field: NAME, or NAME/TERMS/ */
	char *name;	/* of an event, a PMU or a tracepoint's subsystem */
	GStrv terms;	/* NULL without slashes */
	char *word;	/* a name in second place: a unit mask or a tracepoint; else NULL */
	char *mask;	/* a unit mask in its own place; else NULL */
	uint64_t count; /* 0 if left out */
	bool kernel, user;
	unsigned precise;
	char *modes; /* "KERNEL:USER" and the modifiers, if any was given; else NULL */
} op_event_spec;

/* The unit mask, in whichever place it was given; else NULL. */
static inline const char *op_event_spec_mask(const op_event_spec *spec)
{
	return spec->word ? spec->word : spec->mask;
}

/* Splits at the commas that are not between slashes, dropping blanks and empty items. */
GStrv op_split_event_list(const char *list);

/* @spec starts zeroed, and must be cleared after a failure too. */
bool op_event_spec_parse(const char *text, bool has_count, op_event_spec *spec, GError **error);

void op_event_spec_clear(op_event_spec *spec);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_event_spec, op_event_spec_clear)
