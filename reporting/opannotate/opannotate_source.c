#include "reporting/opannotate/opannotate_source.h"

#include <fcntl.h>

#include "libutil/chosen_path.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"
#include "reporting/opannotate/annotation.h"

static void write_information(FILE *out, const opannotate_options *options, op_profile *profile)
{
	double threshold = options->request.threshold;
	g_autofree char *selection =
		threshold > 0 ?
			g_strdup_printf(
				"Output files where samples count reach %g%% of the samples",
				threshold) :
			g_strdup("Output all files");
	const char *const description[] = { "Output annotated source file with samples", selection,
					    NULL };

	op_write_information(out, profile, options->argv, description);
}

/* Creates the file for the source at @location, at its absolute path under @top. */
static FILE *create_output(const char *top, const char *location, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(location, NULL);
	g_autofree char *directory = g_strconcat(".", path, NULL);
	op_autofd top_fd = op_open_chosen_directory(top, 0777, error);
	op_autofd dir = -1;
	int fd = -1;

	*strrchr(directory, '/') = '\0';
	if (top_fd >= 0)
		dir = op_make_directory(top_fd, directory, 0777, error);
	if (dir >= 0 && op_is_same_file(dir, op_base_name(path), location))
		op_set_error(error, OP_ERROR_INVALID,
			     "--output-dir=%s would overwrite the source %s itself", top, path);
	else if (dir >= 0)
		fd = op_create_file(dir, op_base_name(path), 0666, error);
	return fd < 0 ? NULL : fdopen(fd, "w");
}

/* A header may have gone into several binaries, and changed between their builds. */
static char *find_change(op_profile *profile, const struct op_source_file *file,
			 const op_source_text *source)
{
	char *change = NULL;

	for (unsigned i = 0; !change && i < file->witnesses->len; i++) {
		const struct op_site *site = file->witnesses->pdata[i];
		struct op_source_line line =
			op_binaries_line(profile->binaries, site->image, site->address);

		change = op_source_text_change(source, profile, site->image, line.md5);
	}
	return change;
}

static bool write_file(const opannotate_options *options, op_profile *profile,
		       const struct op_source_file *file, GError **error)
{
	g_autoptr(op_source_text) source =
		op_source_text_read(&options->search, file->path, profile->warnings);
	g_autofree char *change = find_change(profile, file, source);
	FILE *out;

	if (!options->output_dir) {
		op_write_file_total(options->request.out, profile, file, change);
		op_write_annotated_source(options->request.out, profile, file, source);
		return true;
	}
	out = create_output(options->output_dir, source->location, error);
	if (!out)
		return false;
	if (change)
		g_ptr_array_add(profile->warnings, g_strdup(change));
	/* The text comes first, so that its lines keep their numbers. */
	op_write_annotated_source(out, profile, file, source);
	op_write_file_total(out, profile, file, change);
	write_information(out, options, profile);
	return op_cli_close_output(out, options->output_dir, error);
}

bool opannotate_source(const opannotate_options *options, op_profile *profile, GError **error)
{
	g_autoptr(op_source_files) files = op_source_files_new(profile);

	if (!files->files->len && !op_binaries_any_unusable(profile->binaries))
		op_note(profile->warnings,
			"opannotate (warning): no debug information available for any binary "
			"selected, and --assembly not requested.\n"
			"Build with -g and profile again.");
	if (!options->output_dir)
		write_information(options->request.out, options, profile);
	for (unsigned i = 0; i < files->files->len; i++) {
		const struct op_source_file *file = files->files->pdata[i];

		if (op_source_is_wanted(&options->search, file->path) &&
		    op_profile_reaches(profile, file->counts, options->request.threshold) &&
		    !write_file(options, profile, file, error))
			return false;
	}
	return true;
}
