/* A script to start from, which has a handler for each event of a recording. */
#pragma once

#include "pe_profiling/opscript/tracepoints.h"

/* @language is "python" or "perl". */
bool op_write_starter(FILE *out, const char *language, const op_layout *layout,
		      op_tracepoints *tracepoints, GError **error);
