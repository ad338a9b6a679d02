#include "libop/profile/thread_rows.h"
#include "reporting/listings/columns.h"
#include "reporting/text.h"

void op_write_thread_listing(FILE *out, op_profile *profile,
			     const struct op_listing_options *options)
{
	g_autoptr(op_thread_rows) threads = op_thread_rows_new(profile);
	g_autofree struct op_amount *running = g_new0(struct op_amount, profile->classes->len);
	g_auto(op_columns) columns = { 0 };
	unsigned count = threads->rows->len, shown = 0;

	op_columns_init(&columns, out, profile, options);
	if (!options->no_header) {
		op_write_banner(out, profile, "");
		op_columns_write_thread_headings(&columns);
	}
	for (unsigned i = 0; i < count; i++) {
		const struct op_thread_row *row =
			&g_array_index(threads->rows, struct op_thread_row,
				       options->order.reverse ? count - 1 - i : i);

		if (!op_profile_reaches(profile, row->counts, options->threshold))
			continue;
		op_columns_write_thread(
			&columns, row->task,
			&(struct op_figures){ row->counts, columns.totals, running });
		shown++;
	}
	op_listing_explain_threshold(profile, options, shown);
}
