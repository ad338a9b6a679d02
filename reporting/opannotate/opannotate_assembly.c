#include "reporting/opannotate/opannotate_assembly.h"

#include "libutil/error.h"
#include "libutil/sort.h"
#include "reporting/opannotate/annotation.h"
#include "reporting/opannotate/assembly_listing.h"

static void write_information(const opannotate_options *options, op_profile *profile)
{
	g_autofree char *params = NULL;

	if (options->objdump.words)
		params = g_strdup_printf(
			"Passing the following additional arguments to objdump ; \"%s\"",
			options->objdump.words);
	op_write_information(
		options->request.out, profile, options->argv,
		(const char *[]){ "Output annotated assembly listing with samples", params, NULL });
}

static uint32_t image_of(const op_profile *profile, const struct op_symbol_row *row)
{
	return op_profile_function(profile, row->function)->image;
}

/* By the path of the image, each build apart. */
static int compare_images(const void *first, const void *second, void *profile)
{
	const struct op_symbol_row *a = first, *b = second;

	return a->image != b->image ? strcmp(a->image, b->image) :
				      OP_COMPARE(image_of(profile, a), image_of(profile, b));
}

/* NULL, after a warning, if the code of @id cannot be had. */
static op_image *open_code(op_profile *profile, uint32_t id)
{
	const struct op_session_image *image = op_profile_image(profile, id);
	unsigned warnings = profile->warnings->len;
	op_image *code = op_binaries_open(profile->binaries, id);

	if (code && op_image_file(code))
		return code;
	if (image->kind != OP_IMAGE_FILE && profile->warnings->len == warnings)
		op_note(profile->warnings, "Cannot annotate pseudo file %s -- ignoring.",
			image->name);
	return NULL;
}

static bool write_image(const opannotate_options *options, op_profile *profile,
			struct op_symbol_row *rows, unsigned count, GError **error)
{
	op_image *image = open_code(profile, image_of(profile, rows));
	g_autoptr(op_disassembler) code = NULL;

	if (!image)
		return true;
	code = op_disassembler_new(image, &options->objdump.style, error);
	if (!code)
		return false;
	write_information(options, profile);
	op_write_assembly(options->request.out, options, profile, code, rows, count);
	return true;
}

bool opannotate_assembly(const opannotate_options *options, op_profile *profile, GError **error)
{
	g_autoptr(op_symbol_rows) rows =
		op_symbol_rows_new(profile, OP_ROWS_DETAILS, options->request.threshold);
	struct op_sort_order hottest_first = { 0 };

	if (!rows->rows->len)
		op_note(profile->warnings,
			"selected image set doesn't contain any of the selected symbol");
	op_sort_order_parse(&hottest_first, NULL, NULL);
	op_symbol_rows_sort(rows, &hottest_first);
	g_array_sort_with_data(rows->rows, compare_images, profile); /* stable */
	for (unsigned first = 0, end = 0; first < rows->rows->len; first = end) {
		while (end < rows->rows->len && !compare_images(op_symbol_row(rows, first),
								op_symbol_row(rows, end), profile))
			end++;
		if (!write_image(options, profile, op_symbol_row(rows, first), end - first, error))
			return false;
	}
	return true;
}
