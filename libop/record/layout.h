/* The events of a record stream: their attributes say which fields its records have. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>

#include "libutil/cursor.h"
#include "libutil/table.h"

struct op_stream_event {
	struct perf_event_attr attr;
	/* The rest is as in struct op_event, and NULL or 0 where the recording does not say. */
	char *name, *description, *mask_description;
	uint32_t unit_mask, cpu_type, code;
	char *format;
};

struct op_event_id {
	uint64_t id;
	uint32_t event;
};

typedef struct op_layout {
	GArray *events; /* of struct op_stream_event */
	OP_TABLE(struct op_event_id) ids;
	bool swap; /* the records are in the other byte order */
} op_layout;

op_layout *op_layout_new(void);
void op_layout_free(op_layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_layout, op_layout_free)

/* Copies @event and returns its index. */
uint32_t op_layout_add_event(op_layout *layout, const struct op_stream_event *event);
/* Adds an event from a file's perf_event_attr, of any size, and its 64-bit @ids. */
void op_layout_read_event(op_layout *layout, struct op_cursor attr, struct op_cursor ids);

/* Says that records which carry @id belong to @event. */
void op_layout_add_id(op_layout *layout, uint32_t event, uint64_t id);
/* OP_NONE if @id is unknown. */
uint32_t op_layout_find_id(const op_layout *layout, uint64_t id);

/* Whether samples and all other records carry their time. */
bool op_layout_is_timed(const op_layout *layout);

/* Such an event is never sampled.  It is there for the other records that it asks for. */
static inline bool op_attr_is_dummy(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY;
}

static inline struct op_stream_event *op_layout_event(const op_layout *layout, uint32_t index)
{
	return &g_array_index(layout->events, struct op_stream_event, index);
}
