#include "libop/event/imported.h"

#include "libop/event/table_read.h"
#include "libutil/error.h"
#include "libutil/text.h"

char *op_imported_base(void)
{
	return g_build_filename(g_get_user_data_dir(), "oprofile", NULL);
}

static char *index_path(void)
{
	g_autofree char *base = op_imported_base();

	return g_build_filename(base, "cpus", NULL);
}

static void clear_row(void *data)
{
	struct op_imported_table *row = data;

	g_free(row->pattern);
	g_free(row->pmu);
	g_free(row->directory);
}

GArray *op_imported_new(void)
{
	GArray *index = g_array_new(false, false, sizeof(struct op_imported_table));

	g_array_set_clear_func(index, clear_row);
	return index;
}

void op_imported_add(GArray *index, const char *pattern, const char *pmu, const char *directory)
{
	struct op_imported_table row = { g_strdup(pattern), g_strdup(pmu), g_strdup(directory) };

	g_array_append_val(index, row);
}

bool op_imported_read(GArray *index, GError **error)
{
	g_autofree char *path = index_path();
	g_auto(GStrv) lines = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	lines = op_read_lines(path, error);
	for (unsigned i = 0; lines && lines[i]; i++) {
		g_auto(GStrv) fields = op_split_list(lines[i]);

		if (!*fields || **fields == '#')
			continue;
		if (g_strv_length(fields) != 3) {
			op_set_error(error, OP_ERROR_CORRUPT,
				     "expected a CPU pattern, a PMU and a directory");
			op_blame_line(error, path, i + 1);
			return false;
		}
		op_imported_add(index, fields[0], fields[1], fields[2]);
	}
	return lines;
}

bool op_imported_write(const GArray *index, GError **error)
{
	g_autofree char *path = index_path();
	g_autoptr(GString) text = g_string_new("# CPU pattern, PMU, directory\n");
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (unsigned i = 0; i < index->len; i++) {
		const struct op_imported_table *row =
			&g_array_index(index, struct op_imported_table, i);

		if (g_hash_table_add(seen, g_strconcat(row->pattern, ",", row->pmu, NULL)))
			g_string_append_printf(text, "%s,%s,%s\n", row->pattern, row->pmu,
					       row->directory);
	}
	return g_file_set_contents(path, text->str, (gssize)text->len, error);
}
