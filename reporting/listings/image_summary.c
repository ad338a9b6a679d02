#include <inttypes.h>

#include "libop/profile/image_rows.h"
#include "libutil/text.h"
#include "libutil/visible.h"
#include "reporting/listings/listing.h"
#include "reporting/terminal.h"
#include "reporting/text.h"

#define LABEL_WIDTH 17
#define ELLIPSIS "..."

static void write_repeated(FILE *out, const char *indent, const char *text, unsigned times)
{
	fputs(indent, out);
	while (times--)
		fputs(text, out);
	fputc('\n', out);
}

static void write_headings(FILE *out, const op_profile *profile, bool on_terminal,
			   const char *indent)
{
	fputs(indent, out);
	op_put_style(out, on_terminal, OP_STYLE_HEADING);
	for (unsigned i = 0; i < profile->classes->len; i++) {
		g_autofree char *label = op_class_label(profile, op_profile_class(profile, i));

		if (strlen(label) > LABEL_WIDTH)
			memcpy(label + LABEL_WIDTH - strlen(ELLIPSIS), ELLIPSIS, sizeof(ELLIPSIS));
		fprintf(out, "%*s|", LABEL_WIDTH, label);
	}
	op_put_style(out, on_terminal, OP_STYLE_PLAIN);
	fputc('\n', out);
	write_repeated(out, indent, "  samples|      %|", profile->classes->len);
	write_repeated(out, indent, "------------------", profile->classes->len);
}

/* Percentages are of @parent, or with none of the classes. */
static void write_row(FILE *out, const op_profile *profile,
		      const struct op_listing_options *options, const struct op_image_row *row,
		      const struct op_image_row *parent)
{
	for (unsigned i = 0; i < profile->classes->len; i++) {
		uint64_t whole =
			parent ? parent->counts[i].weight : op_class_total(profile, i).weight;

		fprintf(out, "%9" PRIu64 " %s ", row->counts[i].samples,
			op_format_percent(op_percent(row->counts[i].weight, whole)).text);
	}
	op_put_visible(out, options->long_filenames ? row->name : op_base_name(row->name));
	fputc('\n', out);
}

void op_write_image_summary(FILE *out, op_profile *profile,
			    const struct op_listing_options *options)
{
	g_autoptr(op_image_rows) rows = op_image_rows_new(profile, options->order.reverse);
	unsigned shown = 0;

	if (!options->no_header) {
		op_write_banner(out, profile, "");
		write_headings(out, profile, options->on_terminal, "");
	}
	for (unsigned i = 0; i < rows->apps->len; i++) {
		const struct op_image_row *app = &g_array_index(rows->apps, struct op_image_row, i);
		const struct op_image_row *images = (const struct op_image_row *)app->images->data;

		if (op_percent(app->counts->weight, op_class_total(profile, 0).weight) <
		    options->threshold)
			continue;
		shown++;
		write_row(out, profile, options, app, NULL);
		if (app->images->len == 1 && images->name == app->name)
			continue;
		if (!options->no_header)
			write_headings(out, profile, options->on_terminal, "\t");
		for (unsigned j = 0; j < app->images->len; j++) {
			fputc('\t', out);
			write_row(out, profile, options, &images[j],
				  options->global_percent ? NULL : app);
		}
	}
	op_listing_explain_threshold(profile, options, shown);
}
