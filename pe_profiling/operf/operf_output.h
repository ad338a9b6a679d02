/* Where the records of a run go: through the converter into the store, into operf.data, or both. */
#pragma once

#include "libop/convert/converter.h"
#include "libop/session/store.h"
#include "pe_profiling/operf/operf_options.h"

typedef struct operf_output operf_output;

/* Changes no stored session yet.  All arguments must outlive it. */
operf_output *operf_output_new(const operf_options *options, op_store *store, op_session *session,
			       const op_layout *layout, const struct op_recording_info *info);
void operf_output_free(operf_output *output);

/* Call it once the target runs. */
bool operf_output_begin(operf_output *output, const struct op_code_sources *sources,
			GError **error);

/* An op_record_sink whose data is the output. */
bool operf_output_take(const struct op_record *record, void *output, GError **error);

bool operf_output_has_fleeting_code(const operf_output *output);

/* How many ended that had events of their own. */
uint64_t operf_output_ended_tasks(const operf_output *output);

/* Tells the user, and all later reports, that the CPUs in @names run unsampled. */
void operf_output_miss_cpus(operf_output *output, const char *names);

bool operf_output_flush(operf_output *output, GError **error);

/* Converts what was put off, and completes the session. */
bool operf_output_finish(operf_output *output, int64_t stopped, GError **error);
