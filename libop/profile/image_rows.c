#include "libop/profile/image_rows.h"

#include "libutil/sort.h"

static void clear_row(void *data)
{
	g_clear_pointer(&((struct op_image_row *)data)->images, g_array_unref);
}

static struct op_image_row *row_at(const GArray *rows, unsigned index)
{
	return &g_array_index(rows, struct op_image_row, index);
}

/* The app itself, then as their sample files are named: {anon:...}, {kern}, {root}. */
static uint32_t rank_of(const struct op_session_image *image, const char *app)
{
	if (image->name == app)
		return 0;
	return image->kind == OP_IMAGE_ANONYMOUS ? 1 : image->kind == OP_IMAGE_KERNEL_PART ? 2 : 3;
}

static int compare_rows(const void *first, const void *second, void *reverse)
{
	const struct op_image_row *a = first, *b = second;

	if (a->counts->weight != b->counts->weight)
		return OP_COMPARE(b->counts->weight, a->counts->weight) *
		       (*(bool *)reverse ? -1 : 1);
	return a->rank != b->rank ? OP_COMPARE(a->rank, b->rank) : strcmp(a->name, b->name);
}

static void finish_rows(GArray *list, const op_tally *tally, bool reverse)
{
	for (unsigned i = 0; i < list->len; i++)
		row_at(list, i)->counts = op_tally_counts(tally, row_at(list, i)->tally_id);
	g_array_sort_with_data(list, compare_rows, &reverse);
}

/* Counts @selected in the row for @name, and says whether that row is new. */
static bool tally(op_image_rows *rows, const op_profile *profile,
		  const struct op_selected *selected, const char *name, struct op_image_row *row)
{
	uint32_t known = rows->tally.keys.len;

	row->tally_id = op_tally_add(&rows->tally, (uintptr_t)selected->app, (uintptr_t)name,
				     selected->class, op_selected_amount(profile, selected));
	return row->tally_id == known;
}

op_image_rows *op_image_rows_new(const op_profile *profile, bool reverse)
{
	g_autoptr(GHashTable) images_of = g_hash_table_new(NULL, NULL);
	op_image_rows *rows = g_new(op_image_rows, 1);

	rows->apps = g_array_new(false, false, sizeof(struct op_image_row));
	g_array_set_clear_func(rows->apps, clear_row);
	op_tally_init(&rows->tally, profile->classes->len);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		const struct op_session_image *image = op_profile_image(
			profile, profile->session->sites.rows[selected->site].image);
		struct op_image_row app = { .name = selected->app };
		struct op_image_row part = { .name = image->name,
					     .rank = rank_of(image, app.name) };

		if (tally(rows, profile, selected, NULL, &app)) {
			app.images = g_array_new(false, false, sizeof(part));
			g_hash_table_insert(images_of, (void *)app.name, app.images);
			g_array_append_val(rows->apps, app);
		}
		if (tally(rows, profile, selected, image->name, &part))
			g_array_append_val(g_hash_table_lookup(images_of, app.name), part);
	}
	finish_rows(rows->apps, &rows->tally, reverse);
	for (unsigned i = 0; i < rows->apps->len; i++)
		finish_rows(row_at(rows->apps, i)->images, &rows->tally, reverse);
	return rows;
}

void op_image_rows_free(op_image_rows *rows)
{
	g_array_unref(rows->apps);
	op_tally_clear(&rows->tally);
	g_free(rows);
}
