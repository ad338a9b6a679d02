#include "reporting/opannotate/assembly_source.h"

#include "reporting/opannotate/annotation.h"

/* So many lines that have no code are shown ahead of one that has. */
#define CONTEXT 5

struct file {
	op_source_text *source;
	char *change;
	unsigned function; /* the last in which it was shown */
	uint32_t furthest; /* the highest line shown there */
};

struct op_interleaver {
	const opannotate_options *options;
	op_profile *profile;
	uint32_t image;
	GHashTable *files; /* path -> struct file */
	unsigned function;
	struct op_source_line last;
};

static void free_file(void *data)
{
	struct file *file = data;

	op_source_text_free(file->source);
	g_free(file->change);
	g_free(file);
}

op_interleaver *op_interleaver_new(const opannotate_options *options, op_profile *profile,
				   uint32_t image)
{
	op_interleaver *interleaver = g_new0(op_interleaver, 1);

	interleaver->options = options;
	interleaver->profile = profile;
	interleaver->image = image;
	interleaver->files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file);
	return interleaver;
}

void op_interleaver_free(op_interleaver *interleaver)
{
	g_hash_table_unref(interleaver->files);
	g_free(interleaver);
}

void op_interleaver_restart(op_interleaver *interleaver)
{
	interleaver->function++;
	interleaver->last = (struct op_source_line){ 0 };
}

static struct file *find_file(op_interleaver *interleaver, const char *path, uint64_t address)
{
	struct file *file = g_hash_table_lookup(interleaver->files, path);
	op_profile *profile = interleaver->profile;

	if (file)
		return file;
	file = g_new0(struct file, 1);
	file->source = op_source_text_read(&interleaver->options->search, path, profile->warnings);
	file->change = op_source_text_change(
		file->source, profile, interleaver->image,
		op_binaries_line(profile->binaries, interleaver->image, address).md5);
	g_hash_table_insert(interleaver->files, file->source->path, file);
	return file;
}

static void write_text(op_interleaver *interleaver, FILE *out, struct file *file, uint32_t number)
{
	uint32_t first = number;
	const struct op_text_line *line;

	if (file->function != interleaver->function) {
		file->function = interleaver->function;
		file->furthest = 0;
		if (file->change)
			op_write_remark(out, interleaver->profile, "/* %s */", file->change);
	}
	if (number > file->furthest) {
		first -= MIN(number - file->furthest - 1, CONTEXT);
		file->furthest = number;
	}
	for (; first <= number && (line = op_source_text_line(file->source, first)); first++) {
		op_write_margin(out, interleaver->profile, NULL);
		fwrite(line->text, 1, line->length, out);
		fputc('\n', out);
	}
}

void op_interleave(op_interleaver *interleaver, FILE *out, uint64_t address)
{
	const opannotate_options *options = interleaver->options;
	bool with_text = options->source || options->objdump.source;
	struct op_source_line at = { 0 };

	if (with_text || options->objdump.line_numbers)
		at = op_binaries_line(interleaver->profile->binaries, interleaver->image, address);
	if (!at.file || !at.line ||
	    (at.line == interleaver->last.line && !strcmp(at.file, interleaver->last.file)))
		return;
	interleaver->last = at;
	if (options->objdump.line_numbers)
		op_write_remark(out, interleaver->profile, "%s:%u", at.file, at.line);
	if (with_text)
		write_text(interleaver, out, find_file(interleaver, at.file, address), at.line);
}
