#include "reporting/annotation.h"

#include <inttypes.h>

#include "reporting/text.h"

#define CELL_WIDTH 14

void op_write_cells(FILE *out, const op_profile *profile, const uint64_t *counts)
{
	for (unsigned i = 0; i < profile->classes->len; i++)
		fprintf(out, "%6" PRIu64 " %s", counts[i],
			op_format_percent(
				op_percent(counts[i], op_profile_class(profile, i)->samples))
				.text);
}

void op_write_margin(FILE *out, const op_profile *profile, const uint64_t *counts)
{
	int classes = (int)profile->classes->len;

	if (counts)
		op_write_cells(out, profile, counts);
	fprintf(out, "%*s :", (counts ? 0 : classes * CELL_WIDTH) + 2 * (classes - 1), "");
}

void op_write_symbol_totals(FILE *out, const op_profile *profile,
			    const struct op_symbol_row *const *symbols, unsigned count)
{
	g_autofree uint64_t *sums = g_new0(uint64_t, profile->classes->len);

	fputs(" /* ", out);
	for (unsigned i = 0; i < count; i++) {
		fprintf(out, "%s ", symbols[i]->name);
		if (count > 1) {
			op_write_cells(out, profile, symbols[i]->counts);
			fputs(", ", out);
		}
		for (unsigned column = 0; column < profile->classes->len; column++)
			sums[column] += symbols[i]->counts[column];
	}
	fputs("total: ", out);
	op_write_cells(out, profile, sums);
	fputs(" */", out);
}

void op_write_information(FILE *out, op_profile *profile, const char *const *argv,
			  const char *const *description)
{
	fputs("/* \n * Command line: ", out);
	for (; *argv; argv++)
		fprintf(out, "%s ", *argv);
	fputs("\n * \n * Interpretation of command line:\n", out);
	for (; *description; description++)
		fprintf(out, " * %s\n", *description);
	fputs(" * \n", out);
	op_write_banner(out, profile, " * ");
	fputs(" */\n", out);
}

void op_write_file_total(FILE *out, const op_profile *profile, const struct op_source_file *file)
{
	const struct op_line_row *first = (const struct op_line_row *)file->lines->data;

	fprintf(out, "/* \n * Total samples for file : \"%s\"\n * \n * ", file->path);
	op_write_cells(out, profile, file->counts);
	fputs("\n */\n\n", out);
	if (!first->line) {
		fputs("<credited to line zero> ", out);
		op_write_margin(out, profile, first->counts);
	}
	fputc('\n', out);
}

/* Walks the sampled lines and the symbols of a file beside its text. */
struct progress {
	const struct op_line_row *row, *rows_end;
	const struct op_symbol_row *const *symbol, *const *symbols_end;
};

static void write_line(FILE *out, const op_profile *profile, struct progress *at, uint64_t number,
		       const char *text, size_t length)
{
	bool carriage_return = length && text[length - 1] == '\r';
	unsigned beginning = 0;

	while (at->row < at->rows_end && at->row->line < number)
		at->row++;
	while (at->symbol < at->symbols_end && (*at->symbol)->line.line < number)
		at->symbol++;
	while (at->symbol + beginning < at->symbols_end &&
	       at->symbol[beginning]->line.line == number)
		beginning++;
	op_write_margin(out, profile,
			at->row < at->rows_end && at->row->line == number ? at->row->counts : NULL);
	fwrite(text, 1, length - carriage_return, out);
	if (beginning)
		op_write_symbol_totals(out, profile, at->symbol, beginning);
	fputs(carriage_return ? "\r\n" : "\n", out);
}

void op_write_annotated_source(FILE *out, const op_profile *profile,
			       const struct op_source_file *file, const GString *text)
{
	const struct op_line_row *rows = (const struct op_line_row *)file->lines->data;
	const struct op_symbol_row *const *symbols = (const void *)file->symbols->pdata;
	struct progress at = { rows, rows + file->lines->len, symbols,
			       symbols + file->symbols->len };
	uint64_t number = 1;

	for (unsigned i = 0; !text && i < file->symbols->len; i++) {
		op_write_symbol_totals(out, profile, &symbols[i], 1);
		fputc('\n', out);
	}
	for (size_t start = 0; text && start < text->len; number++) {
		const char *line = text->str + start, *end = memchr(line, '\n', text->len - start);
		size_t length = end ? (size_t)(end - line) : text->len - start;

		write_line(out, profile, &at, number, line, length);
		start += length + 1;
	}
}
