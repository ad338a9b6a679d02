#include "libop/profile/source_files.h"

#include "libutil/sort.h"

#define WHOLE_FILE UINT64_MAX

static void free_file(void *data)
{
	struct op_source_file *file = data;

	g_array_unref(file->lines);
	g_ptr_array_unref(file->symbols);
	g_ptr_array_unref(file->witnesses);
	g_free(file);
}

static struct op_source_file *file_for(op_source_files *files, GHashTable *by_path,
				       const char *path)
{
	struct op_source_file *file = g_hash_table_lookup(by_path, path);

	if (file)
		return file;
	file = g_new0(struct op_source_file, 1);
	file->path = path;
	file->lines = g_array_new(false, false, sizeof(struct op_line_row));
	file->symbols = g_ptr_array_new();
	file->witnesses = g_ptr_array_new();
	g_hash_table_insert(by_path, (void *)path, file);
	g_ptr_array_add(files->files, file);
	return file;
}

static gboolean in_one_image(const void *a, const void *b)
{
	return ((const struct op_site *)a)->image == ((const struct op_site *)b)->image;
}

static void add_detail(op_tally *tally, struct op_source_file *file, const struct op_detail *detail,
		       struct op_site *site)
{
	if (!g_ptr_array_find_with_equal_func(file->witnesses, site, in_one_image, NULL))
		g_ptr_array_add(file->witnesses, site);
	for (unsigned column = 0; column < tally->classes; column++) {
		struct op_line_row row = { .line = detail->line.line };
		struct op_amount amount = detail->counts[column];
		uint32_t known;

		if (!amount.samples)
			continue;
		file->tally_id = op_tally_add(tally, (uintptr_t)file, WHOLE_FILE, column, amount);
		known = tally->keys.len;
		row.tally_id = op_tally_add(tally, (uintptr_t)file, row.line, column, amount);
		if (row.tally_id == known)
			g_array_append_val(file->lines, row);
	}
}

static int compare_symbols(const void *first, const void *second)
{
	const struct op_symbol_row *a = *(void *const *)first, *b = *(void *const *)second;

	if (a->line.line != b->line.line)
		return OP_COMPARE(a->line.line, b->line.line);
	return a->image != b->image ? strcmp(a->image, b->image) :
				      OP_COMPARE(a->address, b->address);
}

static int compare_files(const void *first, const void *second)
{
	const struct op_source_file *a = *(void *const *)first, *b = *(void *const *)second;

	return a->counts->weight != b->counts->weight ?
		       OP_COMPARE(b->counts->weight, a->counts->weight) :
		       strcmp(a->path, b->path);
}

static void finish_file(struct op_source_file *file, const op_tally *tally)
{
	struct op_line_row *lines = (struct op_line_row *)file->lines->data;

	file->counts = op_tally_counts(tally, file->tally_id);
	for (unsigned i = 0; i < file->lines->len; i++)
		lines[i].counts = op_tally_counts(tally, lines[i].tally_id);
	op_sort_by_key(lines, file->lines->len, sizeof(*lines));
	g_ptr_array_sort(file->symbols, compare_symbols);
}

op_source_files *op_source_files_new(op_profile *profile)
{
	g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
	op_source_files *files = g_new(op_source_files, 1);

	files->files = g_ptr_array_new_with_free_func(free_file);
	files->symbols = op_symbol_rows_new(profile, OP_ROWS_DETAILS | OP_ROWS_LINES, 0);
	op_tally_init(&files->tally, profile->classes->len);
	for (unsigned i = 0; i < files->symbols->rows->len; i++) {
		const GArray *details = op_symbol_row(files->symbols, i)->details;

		for (unsigned j = 0; j < details->len; j++) {
			const struct op_detail *detail =
				&g_array_index(details, struct op_detail, j);

			if (detail->line.file)
				add_detail(&files->tally,
					   file_for(files, by_path, detail->line.file), detail,
					   &profile->session->sites.rows[detail->site]);
		}
	}
	for (unsigned i = 0; i < files->symbols->rows->len; i++) {
		struct op_symbol_row *row = op_symbol_row(files->symbols, i);
		struct op_source_file *file =
			row->line.file ? g_hash_table_lookup(by_path, row->line.file) : NULL;

		if (file)
			g_ptr_array_add(file->symbols, row);
	}
	for (unsigned i = 0; i < files->files->len; i++)
		finish_file(files->files->pdata[i], &files->tally);
	g_ptr_array_sort(files->files, compare_files);
	return files;
}

void op_source_files_free(op_source_files *files)
{
	g_ptr_array_unref(files->files);
	op_symbol_rows_free(files->symbols);
	op_tally_clear(&files->tally);
	g_free(files);
}
