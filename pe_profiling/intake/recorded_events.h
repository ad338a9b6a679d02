/* Names and describes the events of a recording, where it does not do so itself. */
#pragma once

#include "libop/event/cpu_type.h"
#include "libop/record/layout.h"

/* From its attribute alone. */
void op_recorded_event_complete(struct op_stream_event *event);

/* From the table of @type, as OProfile would have named it. */
bool op_recorded_event_look_up(struct op_stream_event *event, const struct op_cpu_type *type,
			       GError **error);
