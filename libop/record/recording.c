#include "libop/record/recording.h"

#include <fcntl.h>
#include <unistd.h>

#include "libop/record/perf_private.h"
#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define MAGIC_SIZE 8

struct relay {
	op_recording *recording;
	op_record_sink *sink;
	void *data;
	bool refused; /* the sink failed, which is no fault of the file's */
};

/* Looks through the descriptions that come before the first sample. */
static bool find_kernel(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct op_recorded_kernel *kernel = data;

	if (!op_record_is_mmap(record) || !op_record_in_kernel(record))
		return record->type != PERF_RECORD_SAMPLE;
	kernel->start = record->mmap.start;
	kernel->size = record->mmap.length;
	return false;
}

static bool open_opfile(op_recording *recording, GError **error)
{
	const struct op_stream_event *first;
	op_opfile *file = recording->opfile = op_opfile_open(recording->fd, error);

	if (!file)
		return false;
	op_opfile_replay(file, find_kernel, &recording->kernel, NULL);
	op_layout_free(recording->layout);
	recording->layout = file->layout;
	recording->info = file->info;
	recording->kernel.build_id = file->info.kernel_build_id;
	file->info = (struct op_recording_info){ 0 };
	recording->position = file->first_record;
	first = op_layout_event(file->layout, 0);
	recording->kind = first->name ? OP_RECORDING_OPERF : OP_RECORDING_OPROFILE;
	if (recording->kind == OP_RECORDING_OPROFILE)
		recording->info.separate_cpu = first->attr.sample_type & PERF_SAMPLE_CPU;
	return true;
}

/* Only perf's pipe form can be read as it comes. */
static bool make_readable(op_recording *recording, op_input *input, bool with_traces,
			  GError **error)
{
	int copy;

	if (input->seekable || (!with_traces && op_perf_is_stream(input)))
		return true;
	copy = op_input_spool(input, error);
	op_close(&recording->fd);
	op_input_clear(input);
	*input = op_input_over(recording->fd = copy, 0, UINT64_MAX);
	return copy >= 0;
}

static bool read_header(op_recording *recording, const char *directory, bool with_traces,
			GError **error)
{
	g_auto(op_input) input = op_input_over(recording->fd, 0, UINT64_MAX);
	const void *magic = op_input_peek(&input, MAGIC_SIZE);
	bool is_opfile = magic && !memcmp(magic, OP_FILE_MAGIC, MAGIC_SIZE);

	if (!op_input_check(&input, error))
		return false;
	if (!input.filled)
		return op_fail(error, OP_ERROR_CORRUPT, "it is empty");
	if (!is_opfile && !op_perf_has_magic(&input))
		return op_fail(error, OP_ERROR_CORRUPT,
			       "offset 0: this is no perf.data or operf.data. If it is an archive "
			       "or compressed, unpack it first.");
	if (!make_readable(recording, &input, with_traces, error))
		return false;
	recording->size = input.seekable ? input.end : 0;
	return is_opfile ? open_opfile(recording, error) :
			   op_perf_reader_open(recording, &input, directory, error);
}

/* A recorder makes its file as it starts.  Where that is not known, the latest that it can be. */
static int64_t creation_time(int fd, int64_t written)
{
	struct statx status;

	if (written == INT64_MAX)
		return op_now(CLOCK_REALTIME);
	if (statx(fd, "", AT_EMPTY_PATH, STATX_BTIME, &status) || !(status.stx_mask & STATX_BTIME))
		return written;
	return MIN(written, op_nanoseconds((struct timespec){ status.stx_btime.tv_sec,
							      status.stx_btime.tv_nsec }));
}

static bool open_file(op_recording *recording, const char *path, bool with_traces, GError **error)
{
	bool is_input = !strcmp(path, "-");
	bool is_directory = !is_input && g_file_test(path, G_FILE_TEST_IS_DIR);
	g_autofree char *file = g_build_filename(path, is_directory ? "data" : NULL, NULL);
	struct stat status;

	recording->fd = is_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
				   open(file, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (recording->fd < 0 || fstat(recording->fd, &status))
		return op_fail_errno(error, is_directory ?
						    "a directory, with no recording in data" :
						    "cannot open");
	if (isatty(recording->fd))
		return op_fail(error, OP_ERROR_USAGE, "it is a terminal; pipe a recording in");
	recording->written = S_ISREG(status.st_mode) ? op_nanoseconds(status.st_mtim) : INT64_MAX;
	recording->created = creation_time(recording->fd, recording->written);
	return read_header(recording, is_directory ? path : NULL, with_traces, error);
}

op_recording *op_recording_open(const char *path, bool with_traces, GError **error)
{
	g_autoptr(op_recording) recording = g_new0(op_recording, 1);

	recording->name = g_strdup(strcmp(path, "-") ? path : "standard input");
	recording->layout = op_layout_new();
	recording->build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	recording->module_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	op_table_init(&recording->counts, struct op_record_count, count);
	if (!open_file(recording, path, with_traces, error)) {
		g_prefix_error(error, "%s: ", recording->name);
		return NULL;
	}
	recording->timed = op_layout_is_timed(recording->layout);
	return g_steal_pointer(&recording);
}

void op_recording_free(op_recording *recording)
{
	g_clear_pointer(&recording->perf, op_perf_reader_free);
	if (recording->opfile)
		op_opfile_free(recording->opfile);
	else
		op_layout_free(recording->layout);
	op_recording_info_clear(&recording->info);
	g_free(recording->kernel.first_symbol);
	g_free(recording->cpu_name);
	g_free(recording->cpuid);
	g_free(recording->architecture);
	g_hash_table_unref(recording->build_ids);
	g_hash_table_unref(recording->module_files);
	g_clear_pointer(&recording->trace_info, g_bytes_unref);
	op_table_clear(&recording->counts.base);
	op_close(&recording->fd);
	g_free(recording->name);
	g_free(recording);
}

static bool pass_on(const struct op_record *record, void *data, GError **error)
{
	struct relay *relay = data;
	op_recording *recording = relay->recording;

	if (recording->opfile) {
		op_recording_count(recording, record->type);
		recording->position += record->size;
	}
	if (!recording->first_time)
		recording->first_time = record->time;
	if (record->time != UINT64_MAX)
		recording->last_time = MAX(recording->last_time, record->time);
	relay->refused = !relay->sink(record, relay->data, error);
	return !relay->refused;
}

bool op_recording_replay(op_recording *recording, op_record_sink *sink, void *data, GError **error)
{
	struct relay relay = { recording, sink, data, false };
	bool ok = recording->opfile ?
			  op_opfile_replay(recording->opfile, pass_on, &relay, error) :
			  op_perf_reader_replay(recording->perf, pass_on, &relay, error);

	recording->truncated |= recording->opfile && recording->opfile->truncated;
	if (!ok && !relay.refused)
		g_prefix_error(error, "%s: ", recording->name);
	return ok;
}
