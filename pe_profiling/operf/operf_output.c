#include "pe_profiling/operf/operf_output.h"

#include <unistd.h>

#include "libutil/file.h"
#include "pe_profiling/operf/operf_messages.h"

#define RECORDS_PER_DOT 1000000

struct operf_output {
	const operf_options *options;
	op_store *store;
	op_session *session;
	const op_layout *layout;
	const struct op_recording_info *info;
	op_converter *converter;
	op_opfile_writer *recording;
	int recording_fd;
	uint64_t replayed, ended_tasks;
	struct op_withheld withheld;
};

operf_output *operf_output_new(const operf_options *options, op_store *store, op_session *session,
			       const op_layout *layout, const struct op_recording_info *info)
{
	operf_output output = { options, store, session, layout, info, .recording_fd = -1 };

	return g_memdup2(&output, sizeof(output));
}

void operf_output_free(operf_output *output)
{
	g_clear_pointer(&output->converter, op_converter_free);
	g_clear_pointer(&output->recording, op_opfile_writer_free);
	op_close(&output->recording_fd);
	op_withheld_clear(&output->withheld);
	g_free(output);
}

bool operf_output_begin(operf_output *output, const struct op_code_sources *sources, GError **error)
{
	const operf_options *options = output->options;

	output->converter =
		op_converter_new(output->session, output->layout, output->info, sources);
	if (options->lazy_conversion || options->keep_recording) {
		output->recording_fd = op_create_file(op_store_samples_dir(output->store),
						      OP_RECORDING_NAME, S_IRUSR | S_IWUSR, error);
		if (output->recording_fd < 0)
			return false;
		output->recording =
			op_opfile_writer_new(output->recording_fd, output->layout, output->info);
	}
	/* Even a lazy run begins now, or after a kill the run before it would pass for it. */
	return op_store_begin(output->store, output->session, options->append, error);
}

/* The file may be gone by the time of a lazy conversion, when only a build id can identify it. */
static void hold_file(operf_output *output, const struct op_record *record)
{
	if (op_record_is_mmap(record) && !op_record_in_kernel(record) && record->mmap.build_id.size)
		op_codes_file(op_tracker_codes(op_converter_tracker(output->converter)), record,
			      (struct op_ancestors){ 0 });
}

bool operf_output_take(const struct op_record *record, void *data, GError **error)
{
	operf_output *output = data;

	if (output->options->target != OP_TARGET_SYSTEM) {
		op_withheld_follow(&output->withheld, record);
		output->ended_tasks += record->type == PERF_RECORD_EXIT;
	}
	if (output->options->lazy_conversion)
		hold_file(output, record);
	return (output->options->lazy_conversion ||
		op_converter_take(record, output->converter, error)) &&
	       (!output->recording || op_opfile_write(record, output->recording, error));
}

bool operf_output_has_fleeting_code(const operf_output *output)
{
	return op_tracker_has_fleeting_code(op_converter_tracker(output->converter));
}

uint64_t operf_output_ended_tasks(const operf_output *output)
{
	return output->ended_tasks;
}

void operf_output_miss_cpus(operf_output *output, const char *names)
{
	op_converter_run(output->converter)->missed_cpus = true;
	fprintf(stderr,
		"operf: %s came online, and nothing there is sampled. Start again to include it.\n",
		names);
}

bool operf_output_flush(operf_output *output, GError **error)
{
	return (output->options->lazy_conversion || op_store_flush(output->store, error)) &&
	       (!output->recording || op_opfile_flush(output->recording, error));
}

static bool convert_with_dots(const struct op_record *record, void *data, GError **error)
{
	operf_output *output = data;

	if (++output->replayed % RECORDS_PER_DOT == 0)
		fputs(output->replayed > RECORDS_PER_DOT ?
			      "." :
			      "Converting profile data to OProfile format\n.",
		      stderr);
	return op_converter_take(record, output->converter, error);
}

static bool convert_recording(operf_output *output, GError **error)
{
	g_autoptr(op_opfile) file = op_opfile_open(output->recording_fd, error);
	bool ok = file && op_opfile_replay(file, convert_with_dots, output, error);

	if (output->replayed >= RECORDS_PER_DOT)
		fputc('\n', stderr);
	return ok;
}

bool operf_output_finish(operf_output *output, int64_t stopped, GError **error)
{
	const operf_options *options = output->options;

	operf_say_withheld(&output->withheld);
	if ((output->recording && !op_opfile_flush(output->recording, error)) ||
	    (options->lazy_conversion && !convert_recording(output, error)))
		return false;
	op_converter_finish(output->converter, stopped);
	/* Its binaries may have taken every descriptor. */
	g_clear_pointer(&output->converter, op_converter_free);
	if (!op_store_write_samples(output->store, error) || !op_store_finish(output->store, error))
		return false;
	if (output->recording && !options->keep_recording)
		unlinkat(op_store_samples_dir(output->store), OP_RECORDING_NAME, 0);
	return true;
}
