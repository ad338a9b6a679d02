#include "libop/profile/difference.h"
#include "libop/profile/inclusive.h"
#include "reporting/listings/columns.h"
#include "reporting/text.h"

static void write_details(op_columns *columns, const struct op_symbol_row *row)
{
	g_autofree struct op_amount *running =
		g_new0(struct op_amount, columns->profile->classes->len);
	struct op_figures figures = {
		.wholes = columns->options->global_percent ? columns->totals : row->counts,
		.running = running,
	};

	for (unsigned i = 0; i < row->details->len; i++) {
		const struct op_detail *detail = &g_array_index(row->details, struct op_detail, i);

		figures.counts = detail->counts;
		op_columns_write_detail(columns, detail, &figures);
	}
}

static void write_rows(FILE *out, op_profile *profile, const struct op_listing_options *options,
		       op_symbol_rows *rows, const struct op_amount *inclusive_totals)
{
	g_autofree struct op_amount *running = g_new0(struct op_amount, profile->classes->len);
	g_auto(op_columns) columns = { 0 };

	op_listing_explain_threshold(profile, options, rows->rows->len);
	op_symbol_rows_sort(rows, &options->order);
	op_columns_init(&columns, out, profile, options);
	columns.inclusive_totals = inclusive_totals;
	for (unsigned i = 0; i < rows->rows->len; i++)
		op_columns_fit(&columns, op_symbol_row(rows, i));
	if (!options->no_header) {
		op_write_banner(out, options->before ? options->before : profile, "");
		op_columns_write_headings(&columns);
	}
	for (unsigned i = 0; i < rows->rows->len; i++) {
		const struct op_symbol_row *row = op_symbol_row(rows, i);

		op_columns_write_symbol(
			&columns, row,
			&(struct op_figures){ row->counts, columns.totals, running });
		if (row->details)
			write_details(&columns, row);
	}
}

void op_write_symbol_listing(FILE *out, op_profile *profile,
			     const struct op_listing_options *options)
{
	unsigned parts = op_listing_parts(options);

	if (options->before) {
		g_autoptr(op_difference) difference =
			op_difference_new(options->before, profile, parts, options->threshold);

		write_rows(out, profile, options, difference->symbols, NULL);
	} else if (options->inclusive) {
		g_autoptr(op_inclusive_rows) rows =
			op_inclusive_rows_new(profile, parts, options->threshold);

		write_rows(out, profile, options, rows->symbols, rows->wholes);
	} else {
		g_autoptr(op_symbol_rows) rows =
			op_symbol_rows_new(profile, parts, options->threshold);

		write_rows(out, profile, options, rows, NULL);
	}
}
