/* What a recording holds, in numbers. */
#pragma once

#include "pe_profiling/intake/intake.h"

/* Replays the recording, and writes its host, its records by type and its samples by event. */
bool op_write_stats(FILE *out, bool as_json, op_intake *intake, op_tracker *tracker,
		    GError **error);
