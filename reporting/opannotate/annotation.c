#include "reporting/opannotate/annotation.h"

#include <inttypes.h>

#include "libutil/visible.h"
#include "reporting/text.h"

#define CELL_WIDTH 14

static void write_cells(FILE *out, const op_profile *profile, const struct op_amount *counts)
{
	for (unsigned i = 0; i < profile->classes->len; i++)
		fprintf(out, "%6" PRIu64 " %s", counts[i].samples,
			op_format_percent(
				op_percent(counts[i].weight, op_class_total(profile, i).weight))
				.text);
}

void op_write_margin(FILE *out, const op_profile *profile, const struct op_amount *counts)
{
	unsigned classes = profile->classes->len;

	if (counts)
		write_cells(out, profile, counts);
	/* Most lines have only this, and fprintf() would be most of their time. */
	for (unsigned i = (counts ? 0 : classes * CELL_WIDTH) + 2 * classes - 1; i; i--)
		putc_unlocked(' ', out);
	putc_unlocked(':', out);
}

void op_write_remark(FILE *out, const op_profile *profile, const char *format, ...)
{
	g_autofree char *text = NULL, *shown = NULL;
	va_list arguments;

	op_write_margin(out, profile, NULL);
	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	shown = op_visible(text, "\t");
	fprintf(out, "%s\n", shown);
}

static void write_between(FILE *out, const char *before, const char *name, const char *after)
{
	fputs(before, out);
	op_put_visible(out, name);
	fputs(after, out);
}

void op_write_symbol_totals(FILE *out, const op_profile *profile,
			    const struct op_symbol_row *const *symbols, unsigned count)
{
	g_autofree struct op_amount *sums = g_new0(struct op_amount, profile->classes->len);

	fputs(" /* ", out);
	for (unsigned i = 0; i < count; i++) {
		write_between(out, "", symbols[i]->name, " ");
		if (count > 1) {
			write_cells(out, profile, symbols[i]->counts);
			fputs(", ", out);
		}
		for (unsigned column = 0; column < profile->classes->len; column++)
			op_amount_add(&sums[column], symbols[i]->counts[column]);
	}
	fputs("total: ", out);
	write_cells(out, profile, sums);
	fputs(" */", out);
}

void op_write_information(FILE *out, op_profile *profile, const char *const *argv,
			  const char *const *description)
{
	fputs("/* \n * Command line: ", out);
	for (; *argv; argv++)
		write_between(out, "", *argv, " ");
	fputs("\n * \n * Interpretation of command line:\n", out);
	for (; *description; description++)
		write_between(out, " * ", *description, "\n");
	fputs(" * \n", out);
	op_write_banner(out, profile, " * ");
	fputs(" */\n", out);
}

void op_write_file_total(FILE *out, const op_profile *profile, const struct op_source_file *file,
			 const char *change)
{
	const struct op_line_row *first = (const struct op_line_row *)file->lines->data;

	write_between(out, "/* \n * Total samples for file : \"", file->path, "\"\n");
	if (change)
		write_between(out, " * ", change, "\n");
	fputs(" * \n * ", out);
	write_cells(out, profile, file->counts);
	fputs("\n */\n\n", out);
	if (!first->line) {
		fputs("<credited to line zero> ", out);
		op_write_margin(out, profile, first->counts);
	}
	fputc('\n', out);
}

/* Walks the sampled lines and the symbols of a file beside its text. */
struct progress {
	const struct op_line_row *rows;
	const struct op_symbol_row *const *symbols;
	unsigned row, row_count, symbol, symbol_count;
};

static void write_line(FILE *out, const op_profile *profile, struct progress *at, uint64_t number,
		       const struct op_text_line *line)
{
	unsigned beginning = 0;

	while (at->row < at->row_count && at->rows[at->row].line < number)
		at->row++;
	while (at->symbol < at->symbol_count && at->symbols[at->symbol]->line.line < number)
		at->symbol++;
	while (at->symbol + beginning < at->symbol_count &&
	       at->symbols[at->symbol + beginning]->line.line == number)
		beginning++;
	op_write_margin(out, profile,
			at->row < at->row_count && at->rows[at->row].line == number ?
				at->rows[at->row].counts :
				NULL);
	fwrite(line->text, 1, line->length, out);
	if (beginning)
		op_write_symbol_totals(out, profile, &at->symbols[at->symbol], beginning);
	fputs(line->crlf ? "\r\n" : "\n", out);
}

static void write_lines_past_end(FILE *out, const op_profile *profile, struct progress *at,
				 uint64_t last)
{
	for (unsigned i = at->row; i < at->row_count; i++) {
		const struct op_line_row *row = &at->rows[i];
		g_autofree char *text = NULL;

		if (row->line <= last)
			continue;
		text = g_strdup_printf("<line %" PRIu64 ", past the end of the file>", row->line);
		write_line(out, profile, at, row->line,
			   &(struct op_text_line){ text, strlen(text), false });
	}
}

void op_write_annotated_source(FILE *out, const op_profile *profile,
			       const struct op_source_file *file, const op_source_text *source)
{
	const struct op_line_row *rows = (const struct op_line_row *)file->lines->data;
	const struct op_symbol_row *const *symbols = (const void *)file->symbols->pdata;
	struct progress at = { rows, symbols, .row_count = file->lines->len,
			       .symbol_count = file->symbols->len };

	for (unsigned i = 0; !source->bytes && i < file->symbols->len; i++) {
		op_write_symbol_totals(out, profile, &symbols[i], 1);
		fputc('\n', out);
	}
	for (uint64_t number = 1; number <= source->lines->len; number++)
		write_line(out, profile, &at, number, op_source_text_line(source, number));
	if (source->bytes)
		write_lines_past_end(out, profile, &at, source->lines->len);
}
