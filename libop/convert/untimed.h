/*
 * Makes the best of records without times, such as OProfile's.  Those of each CPU are in order, but
 * a sample may come before the mapping that it is in, and a fork after all that the child did.
 */
#pragma once

#include "libop/convert/tracker.h"
#include "libop/record/recording.h"

/*
 * Like op_recording_replay(), but what makes no sense yet is kept for the end.  @sink must keep
 * @tracker up to date.
 */
bool op_untimed_replay(op_recording *recording, op_tracker *tracker, op_record_sink *sink,
		       void *data, GError **error);
