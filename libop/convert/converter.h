/* Turns a stream of records into one more run of a session. */
#pragma once

#include "libop/convert/tracker.h"
#include "libop/record/opfile.h"

typedef struct op_converter op_converter;

/* Every event of @layout must have a name.  @session and @layout must outlive the converter. */
op_converter *op_converter_new(op_session *session, const op_layout *layout,
			       const struct op_recording_info *info,
			       const struct op_code_sources *sources);
void op_converter_free(op_converter *converter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_converter, op_converter_free)

/* An op_record_sink whose data is the converter.  It never fails. */
bool op_converter_take(const struct op_record *record, void *converter, GError **error);

/* Call it after the last record.  @stopped is in nanoseconds since the epoch. */
void op_converter_finish(op_converter *converter, int64_t stopped);

op_tracker *op_converter_tracker(const op_converter *converter);

/* The run that it adds to the session. */
struct op_run *op_converter_run(const op_converter *converter);
