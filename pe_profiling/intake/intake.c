#include "pe_profiling/intake/intake.h"

#include <inttypes.h>

#include "libop/convert/untimed.h"
#include "libop/event/cpu_model.h"
#include "libutil/file.h"
#include "libutil/text.h"
#include "libutil/visible.h"
#include "pe_profiling/intake/given_vdso.h"
#include "pe_profiling/intake/recorded_events.h"

#define MOST_PATHS_SHOWN 3

GStrv op_intake_parse(op_intake *intake, const struct op_program *program, int argc,
		      const char **argv, const struct poptOption *own, GError **error)
{
	const struct poptOption table[] = {
		{ NULL, '\0', POPT_ARG_INCLUDE_TABLE, (void *)own, 0, NULL, NULL },
		{ "root", 'R', POPT_ARG_STRING, &intake->root, 0,
		  "where the files of the recorded host are", "DIR" },
		{ "kallsyms", '\0', POPT_ARG_STRING, &intake->kallsyms, 0,
		  "a copy of the recorded host's /proc/kallsyms", "FILE" },
		{ "vdso", '\0', POPT_ARG_ARGV, (void *)&intake->vdsos, 0,
		  "the recorded host's vdso; once for each ABI", "FILE" },
		{ "cpu-type", '\0', POPT_ARG_STRING, &intake->cpu_type, 0,
		  "the table that names the events of OProfile's operf.data", "TYPE" },
		{ "itrace", '\0', POPT_ARG_NONE, &intake->decodes_traces, 0,
		  "decode Intel PT into a sample for each instruction", NULL },
		{ "tsc-offset", '\0', POPT_ARG_STRING, &intake->tsc_offset, 0,
		  "with --itrace: add this to the trace's time stamps", "TICKS" },
		{ "kernel-start", '\0', POPT_ARG_STRING, &intake->kernel_start, 0,
		  "with --itrace: the lowest address of the kernel", "ADDRESS" },
		{ "kcore", '\0', POPT_ARG_STRING, &intake->kcore, 0,
		  "with --itrace: the kernel's code, as perf record --kcore copies it", "FILE" },
		POPT_TABLEEND
	};

	return op_cli_parse(program, argc, argv, table, error);
}

static void name_new_events(op_intake *intake)
{
	const op_layout *layout = intake->recording->layout;

	while (intake->events_named < layout->events->len)
		op_recorded_event_complete(op_layout_event(layout, intake->events_named++));
}

static bool name_events(op_intake *intake, GError **error)
{
	op_recording *recording = intake->recording;
	const struct op_cpu_type *type = op_cpu_type_by_number(OP_CPU_TIMER);

	if (intake->cpu_type && !op_cpu_type_by_name(intake->cpu_type))
		return op_fail(error, OP_ERROR_INVALID,
			       "there is no CPU type %s; give one such as x86-64/generic",
			       intake->cpu_type);
	if (recording->kind == OP_RECORDING_OPROFILE) {
		type = intake->cpu_type ? op_cpu_type_by_name(intake->cpu_type) :
					  op_host_cpu_type();
		for (uint32_t i = 0; i < recording->layout->events->len; i++)
			if (!op_recorded_event_look_up(op_layout_event(recording->layout, i), type,
						       error))
				return false;
	}
	if (recording->kind != OP_RECORDING_OPERF)
		recording->info.cpu_type = type->number;
	name_new_events(intake);
	return true;
}

static bool parse_itrace_options(const op_intake *intake, struct op_itrace_options *options,
				 GError **error)
{
	const char *offset = intake->tsc_offset ? intake->tsc_offset : "0";
	bool negative = *offset == '-';
	uint64_t ticks;

	if (!intake->decodes_traces &&
	    (intake->tsc_offset || intake->kernel_start || intake->kcore))
		return op_fail(error, OP_ERROR_USAGE,
			       "--tsc-offset, --kernel-start and --kcore need --itrace.");
	if (!op_parse_u64(offset + negative, 0, &ticks))
		return op_fail(error, OP_ERROR_INVALID, "--tsc-offset: %s is not a number", offset);
	options->tsc_offset = (int64_t)(negative ? -ticks : ticks);
	options->kcore = intake->kcore;
	return !intake->kernel_start ||
	       op_parse_u64(intake->kernel_start, 16, &options->kernel_start) ||
	       op_fail(error, OP_ERROR_INVALID, "--kernel-start: %s is not an address in hex",
		       intake->kernel_start);
}

static bool open_recording(op_intake *intake, const char *path, GError **error)
{
	struct op_itrace_options options = { 0 };

	if (parse_itrace_options(intake, &options, error))
		intake->recording = op_recording_open(path, intake->decodes_traces, error);
	if (intake->recording && intake->decodes_traces)
		intake->itrace = op_itrace_new(intake->recording, &options, error);
	return intake->recording && (intake->itrace || !intake->decodes_traces);
}

bool op_intake_open(op_intake *intake, char *const *words, GError **error)
{
	if (!words[0] || words[1])
		return op_fail(error, OP_ERROR_USAGE,
			       "Give one recording: a perf.data, an operf.data, or - for a pipe.");
	if (intake->root && !g_file_test(intake->root, G_FILE_TEST_IS_DIR))
		return op_fail(error, OP_ERROR_INVALID, "--root: %s is not a directory",
			       intake->root);
	op_raise_limit(RLIMIT_NOFILE); /* each binary stays open */
	intake->code.sources.root = intake->root;
	intake->unchecked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return open_recording(intake, words[0], error) && name_events(intake, error) &&
	       op_recorded_code_find(&intake->code, intake->recording, intake->kallsyms,
				     intake->vdsos, error);
}

static bool check_new_sites(op_intake *intake, GError **error)
{
	const op_session *session = intake->session;

	while (intake->sites_checked < session->sites.len) {
		const struct op_site *site = &session->sites.rows[intake->sites_checked++];
		const struct op_session_image *image = &session->images.rows[site->image];
		const op_image *vdso =
			op_recorded_code_trusted_vdso(&intake->code, intake->recording, image);

		if (vdso && !op_vdso_check_site(vdso, intake->recording, image, site, error))
			return false;
	}
	return true;
}

static bool take(const struct op_record *record, void *data, GError **error)
{
	op_intake *intake = data;

	name_new_events(intake);
	op_progress_update(&intake->progress, intake->recording->position, intake->recording->size);
	if (intake->root && op_record_is_mmap(record) && !record->mmap.build_id.size)
		g_hash_table_add(intake->unchecked, g_strconcat(record->mmap.module_file ? "/" : "",
								record->mmap.path, NULL));
	if (intake->vdsos && op_record_is_mmap(record))
		op_vdso_list_mapped(intake->recording, &record->mmap);
	return intake->sink(record, intake->data, error) &&
	       (!intake->vdsos || check_new_sites(intake, error));
}

bool op_intake_replay(op_intake *intake, op_tracker *tracker, op_record_sink *sink, void *data,
		      GError **error)
{
	bool ok;

	intake->sink = sink;
	intake->data = data;
	intake->session = op_tracker_session(tracker);
	intake->sites_checked = intake->session->sites.len;
	if (intake->itrace)
		ok = op_itrace_replay(intake->itrace, tracker, take, intake, error);
	else if (intake->recording->timed)
		ok = op_recording_replay(intake->recording, take, intake, error);
	else
		ok = op_untimed_replay(intake->recording, tracker, take, intake, error);
	op_progress_end(&intake->progress);
	return ok;
}

static void print_paths(const char *before, GPtrArray *paths, const char *after)
{
	if (!paths->len)
		return;
	fputs(before, stderr);
	for (unsigned i = 0; i < MIN(paths->len, MOST_PATHS_SHOWN); i++) {
		fputs(i ? ", " : " ", stderr);
		op_put_visible(stderr, paths->pdata[i]);
	}
	if (paths->len > MOST_PATHS_SHOWN)
		fprintf(stderr, " and %u more", paths->len - MOST_PATHS_SHOWN);
	fprintf(stderr, "%s\n", after);
}

/* The file that was mapped, or NULL.  A module is sampled by its name alone. */
static const char *file_of(const op_intake *intake, const struct op_session_image *image)
{
	const char *module =
		image->kind == OP_IMAGE_KERNEL_PART ?
			g_hash_table_lookup(intake->recording->module_files, image->path + 1) :
			NULL;

	if (module)
		return *module == '/' ? module : NULL;
	return image->kind == OP_IMAGE_FILE ? image->path : NULL;
}

static void print_naming_notes(const op_intake *intake, const op_session *session)
{
	g_autoptr(GPtrArray) missing = g_ptr_array_new();
	g_autoptr(GPtrArray) trusted = g_ptr_array_new();
	g_autoptr(GPtrArray) trusted_vdsos = g_ptr_array_new();
	bool lacks_vdso = false;

	for (uint32_t i = 0; i < session->images.len; i++) {
		const struct op_session_image *image = &session->images.rows[i];
		const char *file = file_of(intake, image);
		const op_image *vdso =
			op_recorded_code_trusted_vdso(&intake->code, intake->recording, image);

		if (vdso && !g_ptr_array_find(trusted_vdsos, op_image_file(vdso)->path, NULL))
			g_ptr_array_add(trusted_vdsos, op_image_file(vdso)->path);
		lacks_vdso |=
			!strcmp(image->path, "[vdso]") && !image->build_id.size && !image->size;
		if (image->kind == OP_IMAGE_KERNEL_FILE && !intake->code.sources.kernel)
			fputs("The kernel that was recorded is not known to be this one, so its "
			      "functions have no names; give its symbols with --kallsyms.\n",
			      stderr);
		else if (file && !image->file_mtime && image->naming != OP_NAMED_FULLY)
			g_ptr_array_add(missing, (void *)file);
		else if (file && image->file_mtime &&
			 g_hash_table_contains(intake->unchecked, image->path))
			g_ptr_array_add(trusted, (void *)file);
	}
	if (lacks_vdso)
		fputs("A vdso that was recorded is not known to be here, so its functions have no "
		      "names; give that of its ABI with --vdso.\n",
		      stderr);
	print_paths("No file is known to be the build that was recorded of", missing,
		    ". For names, put them under a directory and give that with --root.");
	print_paths("The recording has no build id for", trusted,
		    ", so the files under --root are trusted to be the right ones.");
	print_paths("The recording has no build id for its vdso, so", trusted_vdsos,
		    " is trusted to be the right one.");
}

static void print_gaps(struct op_itrace_gaps gaps)
{
	uint64_t total = gaps.overflows + gaps.missing_code + gaps.lost_data + gaps.errors;

	if (total)
		fprintf(stderr,
			"Gaps in the trace: %" PRIu64 " (overflows: %" PRIu64
			", missing code: %" PRIu64 ", lost data: %" PRIu64 ", undecodable: %" PRIu64
			").\n",
			total, gaps.overflows, gaps.missing_code, gaps.lost_data, gaps.errors);
	if (gaps.missing_code)
		fputs("A trace is followed through the very code that ran; give that with --root, "
		      "--vdso and --kcore.\n",
		      stderr);
}

void op_intake_print_notes(const op_intake *intake, const op_session *session)
{
	const op_recording *recording = intake->recording;
	uint64_t unknown = 0;

	for (uint32_t i = 0; i < recording->counts.len; i++)
		if (!op_record_type_name(recording->counts.rows[i].type))
			unknown += recording->counts.rows[i].count;
	if (recording->truncated)
		fprintf(stderr, "%s is truncated; all of its whole records were read.\n",
			recording->name);
	if (unknown)
		fprintf(stderr, "Records of unknown types were skipped: %" PRIu64 ".\n", unknown);
	if (recording->trace_errors)
		fprintf(stderr, "It lists errors from the decoding of a trace: %" PRIu64 ".\n",
			recording->trace_errors);
	if (intake->itrace)
		print_gaps(op_itrace_gaps(intake->itrace));
	else if (recording->trace_info)
		fputs("It has a hardware trace, which was left out; --itrace decodes Intel PT.\n",
		      stderr);
	print_naming_notes(intake, session);
}

void op_intake_clear(op_intake *intake)
{
	g_clear_pointer(&intake->itrace, op_itrace_free);
	op_recorded_code_clear(&intake->code);
	g_clear_pointer(&intake->recording, op_recording_free);
	g_clear_pointer(&intake->unchecked, g_hash_table_unref);
	g_free(intake->root);
	g_free(intake->kallsyms);
	g_free(intake->cpu_type);
	g_free(intake->tsc_offset);
	g_free(intake->kernel_start);
	g_free(intake->kcore);
	g_strfreev(intake->vdsos);
}
