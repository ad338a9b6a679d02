/* Address ranges that debug information gives to units, functions and runs of lines. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "libutil/sort.h"

/* The first member of each row in an array of spans. */
struct op_span {
	uint64_t start, end;
};

static inline void op_spans_sort(GArray *spans)
{
	op_sort_by_key(spans->data, spans->len, g_array_get_element_size(spans));
}

/*
 * The row that holds @address, or NULL.  Of rows that start together it is the one added first:
 * of units that share an inline function, the linker keeps the first one's code.
 */
static inline void *op_spans_find(GArray *spans, uint64_t address)
{
	size_t size = g_array_get_element_size(spans);
	size_t count = op_count_up_to(spans->data, spans->len, size, address);
	struct op_span *found = NULL;

	for (uint64_t start = 0; count--;) {
		struct op_span *span = (struct op_span *)(spans->data + count * size);

		if (span->start < start)
			break;
		start = span->start;
		if (address < span->end)
			found = span;
	}
	return found;
}
