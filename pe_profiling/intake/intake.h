/* What opimport and opscript share: their options for a recording, and the way through it. */
#pragma once

#include "libop/convert/itrace.h"
#include "libop/record/recording.h"
#include "libutil/cli.h"
#include "libutil/progress.h"
#include "pe_profiling/intake/recorded_code.h"

typedef struct op_intake {
	/* From the command line. */
	char *root, *kallsyms, *cpu_type;
	GStrv vdsos;
	int decodes_traces;
	char *tsc_offset, *kernel_start, *kcore;

	op_recording *recording;
	op_recorded_code code;
	op_itrace *itrace;
	op_progress progress;
	GHashTable *unchecked;	   /* paths that were mapped without a build id */
	const op_session *session; /* that the sink enters sites in */
	uint32_t events_named, sites_checked;
	op_record_sink *sink;
	void *data;
} op_intake;

/* op_cli_parse() of the shared options and the program's @own. */
GStrv op_intake_parse(op_intake *intake, const struct op_program *program, int argc,
		      const char **argv, const struct poptOption *own, GError **error);

/* Opens the one recording in @words, names its events and finds its code. */
bool op_intake_open(op_intake *intake, char *const *words, GError **error);

/* Gives the records to @sink, which must keep @tracker up to date. */
bool op_intake_replay(op_intake *intake, op_tracker *tracker, op_record_sink *sink, void *data,
		      GError **error);

/* Says on standard error what was missing from the recording, and from the names in @session. */
void op_intake_print_notes(const op_intake *intake, const op_session *session);

void op_intake_clear(op_intake *intake);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_intake, op_intake_clear)
