#include "reporting/source_text.h"

#include <fcntl.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"

/* Files written this close together may be parts of one copy. */
#define ONE_COPY (2 * OP_SECOND)

/* A line ends in LF, CR LF or CR; the last may end in nothing. */
static void split_lines(const GString *bytes, GArray *lines)
{
	const char *at = op_skip_byte_order_mark(bytes->str), *end = bytes->str + bytes->len;

	while (at < end) {
		struct op_text_line line = { .text = at };

		while (at += strcspn(at, "\r\n"), at < end && !*at)
			at++;
		line.length = at - line.text;
		line.crlf = at[0] == '\r' && at[1] == '\n';
		g_array_append_val(lines, line);
		at += 1 + line.crlf;
	}
}

op_source_text *op_source_text_read(const op_source_search *search, const char *path,
				    GPtrArray *warnings)
{
	op_source_text *source = g_new(op_source_text, 1);

	source->path = g_strdup(path);
	source->location = op_source_locate(search, path);
	source->bytes = op_read_file(AT_FDCWD, source->location, NULL);
	source->lines = g_array_new(false, false, sizeof(struct op_text_line));
	if (source->bytes)
		split_lines(source->bytes, source->lines);
	else
		op_note(warnings, "opannotate (warning): unable to open for reading: %s",
			source->location);
	return source;
}

void op_source_text_free(op_source_text *source)
{
	if (source->bytes)
		g_string_free(source->bytes, true);
	g_array_unref(source->lines);
	g_free(source->location);
	g_free(source->path);
	g_free(source);
}

const struct op_text_line *op_source_text_line(const op_source_text *source, uint64_t number)
{
	return number - 1 < source->lines->len ?
		       &g_array_index(source->lines, struct op_text_line, number - 1) :
		       NULL;
}

/* The latest time at which a source can have been written and still be the one compiled. */
static int64_t latest_innocent_time(const op_profile *profile, uint32_t image,
				    const op_elf_file *binary)
{
	int64_t when_sampled = op_profile_image(profile, image)->file_mtime;
	/* tar keeps only the whole seconds. */
	bool was_copied = !binary->status.st_mtim.tv_nsec ||
			  (when_sampled && when_sampled != binary->identity.mtime);

	return op_nanoseconds(binary->status.st_mtim) + (was_copied ? ONE_COPY : 0);
}

static bool written_after(const char *path, int64_t time)
{
	struct stat status;

	return !stat(path, &status) && op_nanoseconds(status.st_mtim) > time;
}

static bool changed_after(const op_source_text *source, int64_t time)
{
	g_autoptr(GString) original = NULL;

	if (!written_after(source->location, time))
		return false;
	/* It may be a new copy of a file that is still where it was. */
	if (!written_after(source->path, time))
		original = op_read_file(AT_FDCWD, source->path, NULL);
	return !original || !g_string_equal(original, source->bytes);
}

static bool has_sum(const GString *bytes, const uint8_t *wanted)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
	uint8_t sum[OP_MD5_SIZE];
	size_t size = sizeof(sum);

	g_checksum_update(checksum, (const void *)bytes->str, (gssize)bytes->len);
	g_checksum_get_digest(checksum, sum, &size);
	return !memcmp(sum, wanted, sizeof(sum));
}

char *op_source_text_change(const op_source_text *source, op_profile *profile, uint32_t image,
			    const uint8_t *sum)
{
	op_image *code = op_binaries_open(profile->binaries, image);
	const op_elf_file *binary = code ? op_image_file(code) : NULL;

	/* Generated code has no file, and so no time. */
	if (!source->bytes || !binary || binary->memory ||
	    (sum ? has_sum(source->bytes, sum) :
		   !changed_after(source, latest_innocent_time(profile, image, binary))))
		return NULL;
	return g_strdup_printf("WARNING: %s has changed since %s was built (%s), so samples may "
			       "stand beside the wrong lines.",
			       source->location, binary->path,
			       sum ? "its checksum differs" : "it is newer");
}
