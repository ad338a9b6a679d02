/* opimport: makes a session from a recording. */
#include <inttypes.h>

#include "libop/convert/converter.h"
#include "libop/session/store.h"
#include "libutil/clock.h"
#include "pe_profiling/intake/intake.h"
#include "pe_profiling/opimport/opimport_abi.h"

static const struct op_program program = {
	.name = "opimport",
	.synopsis = "[options] FILE | --abi=ABI --output=OUTPUT SAMPLE-FILE",
	.about =
		"Makes a session, for opreport and opannotate, from a perf.data or an operf.data.\n"
		"FILE may be - for standard input. With --abi, converts a sample file of another "
		"machine.",
};

typedef struct opimport {
	op_intake intake;
	opimport_abi foreign;
	char *session_dir;
	int append, separate_thread, separate_cpu;
} opimport;

static void opimport_clear(opimport *import)
{
	op_intake_clear(&import->intake);
	opimport_abi_clear(&import->foreign);
	g_free(import->session_dir);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(opimport, opimport_clear)

static GStrv parse_options(opimport *import, int argc, const char **argv, GError **error)
{
	const struct poptOption table[] = {
		{ "session-dir", 'd', POPT_ARG_STRING, &import->session_dir, 0,
		  "where to keep the session (default: ./" OP_DEFAULT_SESSION_DIR ")", "DIR" },
		{ "append", '\0', POPT_ARG_NONE, &import->append, 0, "add to the current session",
		  NULL },
		{ "separate-thread", 't', POPT_ARG_NONE, &import->separate_thread, 0,
		  "keep threads apart", NULL },
		{ "separate-cpu", 'c', POPT_ARG_NONE, &import->separate_cpu, 0, "keep CPUs apart",
		  NULL },
		{ "abi", 'a', POPT_ARG_STRING, &import->foreign.abi, 0,
		  "convert a sample file of the machine that has this abi file", "ABI" },
		{ "output", 'o', POPT_ARG_STRING, &import->foreign.output, 0,
		  "with --abi: the sample file to write", "OUTPUT" },
		{ "force", 'f', POPT_ARG_NONE, &import->foreign.force, 0,
		  "with --abi: even if that is this machine's", NULL },
		{ "verbose", 'V', POPT_ARG_NONE, &import->foreign.verbose, 0,
		  "with --abi: say what is converted", NULL },
		POPT_TABLEEND
	};

	return op_intake_parse(&import->intake, &program, argc, argv, table, error);
}

/* Few recordings know the time of day, but they were last written to as they ended. */
static void finish_run(op_converter *converter, const op_recording *recording)
{
	struct op_run *run = op_converter_run(converter);
	int64_t stopped = MIN(recording->written, op_now(CLOCK_REALTIME));

	if (recording->info.clock_origin && recording->last_time)
		stopped = (int64_t)(recording->info.clock_origin + recording->last_time);
	if (!run->started)
		run->started = (int64_t)(stopped - (recording->last_time - recording->first_time));
	op_converter_finish(converter, stopped);
}

static bool convert(opimport *import, op_session *session, GError **error)
{
	op_intake *intake = &import->intake;
	op_recording *recording = intake->recording;
	g_autoptr(op_converter) converter = NULL;

	recording->info.separate_thread |= import->separate_thread;
	recording->info.separate_cpu |= import->separate_cpu;
	converter = op_converter_new(session, recording->layout, &recording->info,
				     &intake->code.sources);
	intake->progress.label = "Importing";
	if (!op_intake_replay(intake, op_converter_tracker(converter), op_converter_take, converter,
			      error))
		return false;
	finish_run(converter, recording);
	return !recording->truncated || op_converter_run(converter)->totals.attributed ||
	       op_fail(error, OP_ERROR_CORRUPT,
		       "The recording is truncated, and what is left has no sample in any known "
		       "code, so "
		       "the stored sessions are left as they are. Copy or record it again.");
}

static void say_done(const opimport *import, const op_session *session)
{
	const struct op_run_totals *totals = &op_session_last_run(session)->totals;
	g_autofree char *quoted = import->session_dir ? g_shell_quote(import->session_dir) : NULL;

	op_intake_print_notes(&import->intake, session);
	fprintf(stderr,
		"Samples imported: %" PRIu64 ". At addresses where no code is known: %" PRIu64
		". Lost in recording: %" PRIu64 ".\n",
		totals->attributed, totals->unmapped, totals->lost);
	if (totals->throttles)
		fprintf(stderr, "Times that the kernel throttled sampling: %" PRIu64 ".\n",
			totals->throttles);
	if (totals->attributed)
		fprintf(stderr, "Next: opreport --symbols%s%s\n", quoted ? " --session-dir=" : "",
			quoted ? quoted : "");
}

/* Sample files hold no names, so they are written while the kernel is still listing its own. */
static bool write_session(opimport *import, op_store *store, op_session *session,
			  uint32_t first_site, GError **error)
{
	bool written = op_store_write_samples(store, error);

	op_recorded_code_name_kernel(&import->intake.code, session, first_site);
	if (!written)
		op_store_flush(store, NULL);
	return written && op_store_finish(store, error);
}

/* The stored sessions are touched only once the whole recording has been read. */
static bool import_recording(opimport *import, char *const *words, GError **error)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(op_session) session = NULL;
	g_autoptr(op_store) store = NULL;
	uint32_t first_site;

	if (!op_intake_open(&import->intake, words, error))
		return false;
	store = op_store_open(import->session_dir, error);
	if (store)
		session = import->append ? op_store_load_current(store, warnings, error) :
					   op_session_new();
	op_cli_print_notes(warnings);
	if (!session)
		return false;
	first_site = session->sites.len;
	if (!convert(import, session, error) ||
	    !op_store_begin(store, session, import->append, error) ||
	    !write_session(import, store, session, first_site, error))
		return false;
	say_done(import, session);
	return true;
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(opimport) import = { 0 };
	g_auto(GStrv) words = parse_options(&import, argc, argv, &error);

	if (words && opimport_abi_is_wanted(&import.foreign))
		opimport_abi_convert(&import.foreign, words, &error);
	else if (words)
		import_recording(&import, words, &error);
	return op_cli_finish(&program, error);
}
