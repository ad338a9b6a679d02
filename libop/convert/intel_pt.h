/* Follows one Intel PT trace, as far as it is let. */
#pragma once

#include <intel-pt.h>

#include "libop/convert/itrace.h"
#include "libop/convert/traced_code.h"
#include "libop/record/traces.h"

/* What the decoders of a recording share. */
struct op_pt_setting {
	struct pt_config config;
	struct op_tsc_conversion tsc; /* unknown if the traces have no time stamps */
	int64_t tsc_offset;
	uint64_t kernel_start;
	bool are_snapshots;
	const char *bytes; /* of all traces */
	op_traced_code code;
	struct op_itrace_gaps gaps;
	uint32_t event;
	op_record_sink *sink;
	void *data;
};

struct op_task_id {
	uint32_t pid, tid;
};

typedef struct op_pt_decoder {
	struct op_pt_setting *setting;
	const struct op_trace *trace;
	/*
	 * How far it has come: a record time or, in a trace without time stamps, a trace offset.
	 * UINT64_MAX at the end.
	 */
	uint64_t position;
	struct op_task_id task, next_task;

	struct pt_insn_decoder *flow; /* NULL between stretches */
	unsigned stretches_begun;
	uint64_t passed; /* every PSB before this offset in the stretch has been used */
	int status;
	struct pt_event event;
	bool has_event; /* read, but not yet due */
	bool in_user_code;
	uint64_t steps, offset_before; /* to notice a loop that uses up no trace */
} op_pt_decoder;

/* Fills in what perf has noted of the trace.  Fails unless @recording has Intel PT. */
bool op_pt_setting_read(struct op_pt_setting *setting, const op_recording *recording,
			GError **error);

void op_pt_decoder_init(op_pt_decoder *decoder, struct op_pt_setting *setting,
			const struct op_trace *trace);
void op_pt_decoder_clear(op_pt_decoder *decoder);

/* Gives the sink each instruction until the position reaches @limit. */
bool op_pt_decoder_run(op_pt_decoder *decoder, uint64_t limit, GError **error);

/* Tasks change in the kernel, so in user code this waits for the trace to leave that. */
void op_pt_decoder_switch(op_pt_decoder *decoder, struct op_task_id task);
