/* The hardware traces of a recording, with their pieces joined wherever nothing is missing. */
#pragma once

#include "libop/record/recording.h"

struct op_trace_stretch {
	uint64_t start, size;  /* in the joined bytes */
	uint64_t trace_offset; /* as in struct op_trace_piece */
};

/* What one buffer held: that of a CPU or, if @cpu is OP_NONE, of a thread. */
struct op_trace {
	uint32_t cpu, tid;
	GArray *stretches; /* of struct op_trace_stretch, in order */
};

typedef struct op_traces {
	GArray *all;	    /* of struct op_trace */
	GMappedFile *bytes; /* a temporary file */
} op_traces;

/* @are_snapshots says that pieces may repeat each other, and that their offsets mean little. */
op_traces *op_traces_load(const op_recording *recording, bool are_snapshots, GError **error);
void op_traces_free(op_traces *traces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_traces, op_traces_free)
