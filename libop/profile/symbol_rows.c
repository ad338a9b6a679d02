#include "libop/profile/symbol_rows.h"

#include "libutil/sort.h"

static void clear_row(void *data)
{
	g_clear_pointer(&((struct op_symbol_row *)data)->details, g_array_unref);
}

static uint32_t add_to_row(op_symbol_rows *rows, const char *app, uint32_t function, unsigned class,
			   struct op_amount amount)
{
	uint32_t id = op_tally_add(&rows->row_counts, (uintptr_t)app, function, class, amount);

	if (id == rows->rows->len) {
		struct op_symbol_row row = { .app = app, .function = function };

		g_array_append_val(rows->rows, row);
	}
	return id;
}

uint32_t op_symbol_rows_add(op_symbol_rows *rows, const char *app, uint32_t function)
{
	return add_to_row(rows, app, function, 0, (struct op_amount){ 0 });
}

static void add_selected(op_symbol_rows *rows, const op_profile *profile,
			 const struct op_selected *selected, unsigned parts)
{
	uint32_t id = add_to_row(rows, selected->app, profile->function_of[selected->site],
				 selected->class, op_selected_amount(profile, selected));
	uint32_t known_details = rows->detail_counts.keys.len;
	struct op_detail detail = { .site = selected->site };

	if (!(parts & OP_ROWS_DETAILS))
		return;
	if (!op_symbol_row(rows, id)->details)
		op_symbol_row(rows, id)->details = g_array_new(false, false, sizeof(detail));
	detail.address = profile->session->sites.rows[selected->site].address;
	detail.tally_id = op_tally_add(&rows->detail_counts, id, detail.address, selected->class,
				       op_selected_amount(profile, selected));
	if (detail.tally_id == known_details)
		g_array_append_val(op_symbol_row(rows, id)->details, detail);
}

static int compare_details(const void *a, const void *b)
{
	return OP_COMPARE(((const struct op_detail *)a)->address,
			  ((const struct op_detail *)b)->address);
}

static void complete_row(op_symbol_rows *rows, op_profile *profile, struct op_symbol_row *row,
			 unsigned parts)
{
	const struct op_function *function = op_profile_function(profile, row->function);

	row->image = op_profile_image(profile, function->image)->name;
	row->image_path = op_profile_image(profile, function->image)->path;
	row->address = function->address;
	row->name = op_function_name(profile, row->function);
	if (parts & OP_ROWS_LINES)
		row->line = op_function_line(profile, row->function);
	if (!row->details)
		return;
	g_array_sort(row->details, compare_details);
	for (unsigned i = 0; i < row->details->len; i++) {
		struct op_detail *detail = &g_array_index(row->details, struct op_detail, i);

		detail->counts = op_tally_counts(&rows->detail_counts, detail->tally_id);
		if (parts & OP_ROWS_LINES)
			detail->line = op_site_line(profile, detail->site);
	}
}

static void prepare_lines(const op_symbol_rows *rows, op_profile *profile)
{
	g_autofree bool *wanted = g_new0(bool, profile->session->images.len);

	for (unsigned i = 0; i < rows->rows->len; i++) {
		const struct op_symbol_row *row = op_symbol_row(rows, i);
		const struct op_function *function = op_profile_function(profile, row->function);

		wanted[function->image] |= function->is_symbol || row->details;
	}
	op_binaries_prepare_lines(profile->binaries, wanted, false);
}

op_symbol_rows *op_symbol_rows_start(const op_profile *profile, unsigned parts)
{
	op_symbol_rows *rows = g_new(op_symbol_rows, 1);

	rows->rows = g_array_new(false, false, sizeof(struct op_symbol_row));
	op_tally_init(&rows->row_counts, profile->classes->len);
	op_tally_init(&rows->detail_counts, profile->classes->len);
	for (unsigned i = 0; i < profile->selected->len; i++)
		add_selected(rows, profile, op_profile_selected(profile, i), parts);
	return rows;
}

void op_symbol_rows_finish(op_symbol_rows *rows, op_profile *profile, unsigned parts,
			   double threshold)
{
	unsigned kept = 0;

	for (unsigned i = 0; i < rows->rows->len; i++) {
		struct op_symbol_row row = *op_symbol_row(rows, i);

		row.counts = op_tally_counts(&rows->row_counts, i);
		if (!op_profile_reaches(profile, row.counts, threshold)) {
			clear_row(&row);
			continue;
		}
		*op_symbol_row(rows, kept++) = row;
	}
	g_array_set_size(rows->rows, kept);
	g_array_set_clear_func(rows->rows, clear_row);
	if (parts & OP_ROWS_LINES)
		prepare_lines(rows, profile);
	for (unsigned i = 0; i < kept; i++)
		complete_row(rows, profile, op_symbol_row(rows, i), parts);
}

op_symbol_rows *op_symbol_rows_new(op_profile *profile, unsigned parts, double threshold)
{
	op_symbol_rows *rows = op_symbol_rows_start(profile, parts);

	op_symbol_rows_finish(rows, profile, parts, threshold);
	return rows;
}

void op_symbol_rows_free(op_symbol_rows *rows)
{
	g_array_unref(rows->rows);
	op_tally_clear(&rows->row_counts);
	op_tally_clear(&rows->detail_counts);
	g_free(rows);
}

void op_profile_drop_below(op_profile *profile, double threshold)
{
	g_autoptr(op_symbol_rows) rows = op_symbol_rows_start(profile, 0);
	g_autofree bool *stays = g_new(bool, profile->selected->len);

	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		uint32_t row = op_symbol_rows_add(rows, selected->app,
						  profile->function_of[selected->site]);

		stays[i] = op_profile_reaches(profile, op_tally_counts(&rows->row_counts, row),
					      threshold);
	}
	op_profile_keep(profile, stays);
}
