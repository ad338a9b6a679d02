/* Reads the raw data of tracepoint samples by their formats. */
#pragma once

#include "libop/record/recording.h"
#include "libutil/json.h"

typedef struct op_tracepoints op_tracepoints;

/* The function at a kernel @address and its @start, or NULL. */
typedef const char *op_function_namer(uint64_t address, uint64_t *start, void *data);

/* @recording must outlive the result. */
op_tracepoints *op_tracepoints_new(const op_recording *recording, op_function_namer *namer,
				   void *data);
void op_tracepoints_free(op_tracepoints *tracepoints);

/* Appends the sample as its print format shows it or, failing that, as name=value pairs. */
void op_tracepoints_print(op_tracepoints *tracepoints, const struct op_record *sample,
			  GString *out);

/* Writes a member for each field of the sample. */
void op_tracepoints_write_fields(op_tracepoints *tracepoints, const struct op_record *sample,
				 op_json *json);

/* The names of the fields of @event, separated by commas.  The caller frees it. */
char *op_tracepoints_field_names(op_tracepoints *tracepoints, uint32_t event);

/* What to tell the user if some fields could not be read; else NULL. */
const char *op_tracepoints_shortfall(const op_tracepoints *tracepoints);
