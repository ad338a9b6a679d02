/* opscript: prints the samples of a recording, or feeds them to a script. */
#include <inttypes.h>
#include <unistd.h>

#include "libutil/text.h"
#include "pe_profiling/opscript/fault_guard.h"
#include "pe_profiling/opscript/script_child.h"
#include "pe_profiling/opscript/script_starter.h"
#include "pe_profiling/opscript/script_stats.h"
#include "pe_profiling/opscript/script_stream.h"

#define OUTPUT_BUFFER_SIZE (1 << 16)

static const struct op_program program = {
	.name = "opscript",
	.synopsis = "[options] FILE",
	.about = "Prints each sample of a perf.data or an operf.data, in time order.\n"
		 "FILE may be - for standard input.",
};

typedef struct opscript {
	op_intake intake;
	char *format, *language, *script;
	int stats;
	bool as_json;
} opscript;

static void opscript_clear(opscript *run)
{
	op_intake_clear(&run->intake);
	g_free(run->format);
	g_free(run->language);
	g_free(run->script);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(opscript, opscript_clear)

static GStrv parse_options(opscript *run, int argc, const char **argv, GError **error)
{
	const struct poptOption table[] = {
		{ "format", '\0', POPT_ARG_STRING, &run->format, 0,
		  "text, as perf script lays it out, or json", "FORMAT" },
		{ "stats", '\0', POPT_ARG_NONE, &run->stats, 0, "count the records by type", NULL },
		{ "gen-script", 'g', POPT_ARG_STRING, &run->language, 0,
		  "print a python or perl script to start from", "LANGUAGE" },
		{ "script", 's', POPT_ARG_STRING, &run->script, 0, "run a script on the samples",
		  "FILE" },
		POPT_TABLEEND
	};

	return op_intake_parse(&run->intake, &program, argc, argv, table, error);
}

static bool check_options(opscript *run, GError **error)
{
	static const char *const formats[] = { "text", "json", NULL };
	int format = run->format ? op_choose(run->format, formats, "format", error) : !!run->script;

	run->as_json = format > 0;
	return format >= 0 && (run->stats + !!run->language + !!run->script <= 1 ||
			       op_fail(error, OP_ERROR_USAGE,
				       "Give only one of --stats, --gen-script and --script."));
}

static bool write_samples(opscript *run, op_script_stream *stream, FILE *out, pid_t reader,
			  GError **error)
{
	static char buffer[OUTPUT_BUFFER_SIZE];
	bool ok;

	if (!isatty(fileno(out)))
		setvbuf(out, buffer, _IOFBF, sizeof(buffer));
	op_fault_guard_protect(out, reader);
	stream->out = out;
	stream->write = run->as_json ? op_write_sample_json : op_write_sample_text;
	if (!run->as_json)
		op_script_stream_hold(stream);
	ok = op_intake_replay(&run->intake, stream->tracker, op_script_stream_take, stream, error);
	op_script_stream_flush(stream);
	if (ok)
		return true;
	/* A script may stop reading, and standard output is checked as the program ends. */
	if (ferror(out))
		g_clear_error(error);
	return ferror(out);
}

static bool run_script(opscript *run, op_script_stream *stream, GError **error)
{
	struct op_script_child child;
	bool written;

	if (!op_script_child_start(&child, run->script, error))
		return false;
	written = write_samples(run, stream, child.input, child.pid, error);
	return op_script_child_finish(&child, written ? error : NULL) && written;
}

static void print_notes(const opscript *run, const op_script_stream *stream)
{
	const char *shortfall = op_tracepoints_shortfall(stream->tracepoints);

	fflush(stdout);
	op_recorded_code_wait(stream->code);
	op_intake_print_notes(&run->intake, stream->session);
	if (shortfall)
		fprintf(stderr, "%s\n", shortfall);
	if (stream->totals.lost)
		fprintf(stderr, "Samples lost in recording: %" PRIu64 ".\n", stream->totals.lost);
	if (stream->totals.unmapped)
		fprintf(stderr,
			"Samples of events that the recording does not list: %" PRIu64 ".\n",
			stream->totals.unmapped);
}

static void read_recording(opscript *run, GError **error)
{
	op_intake *intake = &run->intake;
	g_autoptr(op_script_stream) stream = op_script_stream_new(intake->recording, &intake->code);
	bool ok;

	if (run->language)
		ok = op_write_starter(stdout, run->language, intake->recording->layout,
				      stream->tracepoints, error);
	else if (run->stats)
		ok = op_write_stats(stdout, run->as_json, intake, stream->tracker, error);
	else if (run->script)
		ok = run_script(run, stream, error);
	else
		ok = write_samples(run, stream, stdout, 0, error);
	if (ok)
		print_notes(run, stream);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(opscript) run = { 0 };
	g_auto(GStrv) words = parse_options(&run, argc, argv, &error);

	if (words && check_options(&run, &error) && op_intake_open(&run.intake, words, &error))
		read_recording(&run, &error);
	return op_cli_finish(&program, error);
}
