#include "libop/event/import.h"

#include "libop/event/imported.h"
#include "libop/event/mapfile.h"
#include "libop/event/table_write.h"
#include "libop/event/vendor_json.h"
#include "libutil/error.h"
#include "libutil/text.h"

#define JSON_SUFFIX ".json"

static int compare_paths(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* @path is one file, or a directory of them. */
static bool read_files(op_vendor_events *events, const char *path, const char *pmu, GError **error)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) listing = NULL;

	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		return op_vendor_events_read(events, path, pmu, error);
	listing = g_dir_open(path, 0, error);
	for (const char *name; listing && (name = g_dir_read_name(listing));)
		if (*name != '.' && g_str_has_suffix(name, JSON_SUFFIX))
			g_ptr_array_add(files, g_build_filename(path, name, NULL));
	g_ptr_array_sort(files, compare_paths);
	for (unsigned i = 0; i < files->len; i++)
		if (!op_vendor_events_read(events, files->pdata[i], pmu, error))
			return false;
	return listing;
}

static bool is_x86(const struct op_map_row *row)
{
	return g_regex_match_simple("Genuine|Authentic", row->pattern, G_REGEX_CASELESS, 0);
}

static op_vendor_events *read_row(const struct op_map_row *row, GError **error)
{
	g_autoptr(op_vendor_events) events = op_vendor_events_new(is_x86(row));

	/* Arm's files refer to standard events, which are kept beside the mapfile. */
	if (!events->x86 && row->top && !read_files(events, row->top, NULL, error))
		return NULL;
	return read_files(events, row->path, row->pmu, error) ? g_steal_pointer(&events) : NULL;
}

/* Such as imported/alderlake-cpu_core.  Files without a mapfile are named after their CPU. */
static char *directory_for(const struct op_map_row *row, const char *pmu)
{
	g_autofree char *stem = g_strdup(row->top ? op_base_name(row->path) : row->pattern);

	if (g_str_has_suffix(stem, JSON_SUFFIX))
		*strrchr(stem, '.') = '\0';
	g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '_');
	return g_strdup_printf("imported/%s-%s", stem, pmu);
}

struct output {
	GArray *index;
	GHashTable *saved; /* directories */
	GPtrArray *notes;
};

static bool save_table(const struct op_map_row *row, const char *pmu, op_table_builder *builder,
		       struct output *output, GError **error)
{
	g_autofree char *base = op_imported_base();
	g_autofree char *directory = directory_for(row, pmu);
	const op_event_table *table;

	op_imported_add(output->index, row->pattern, pmu, directory);
	if (!g_hash_table_add(output->saved, g_strdup(directory)))
		return true;
	table = op_table_builder_finish(builder);
	op_note(output->notes, "Imported %u events into %s/%s", table->events->len, base,
		directory);
	return op_event_table_save(table, base, directory, error);
}

/* One file can serve a hybrid CPU's small cores and a CPU that has no others. */
static char *key_of(const struct op_map_row *row)
{
	return g_strconcat(row->pmu, ":", row->path, NULL);
}

static bool save(const GArray *rows, GHashTable *read, struct output *output, GError **error)
{
	for (unsigned i = 0; i < rows->len; i++) {
		const struct op_map_row *row = &g_array_index(rows, struct op_map_row, i);
		g_autofree char *key = key_of(row);
		op_vendor_events *events = g_hash_table_lookup(read, key);
		GHashTableIter iterator;
		void *pmu, *builder;

		g_hash_table_iter_init(&iterator, events->builders);
		while (g_hash_table_iter_next(&iterator, &pmu, &builder))
			if (!save_table(row, pmu, builder, output, error))
				return false;
	}
	return true;
}

bool op_import_json(const char *directory, const char *cpuid, GPtrArray *notes, GError **error)
{
	g_autoptr(GArray) rows = op_mapfile_rows(directory, cpuid, error);
	g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							   (GDestroyNotify)op_vendor_events_free);
	g_autoptr(GHashTable) saved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GArray) index = op_imported_new();
	struct output output = { index, saved, notes };

	for (unsigned i = 0; rows && i < rows->len; i++) {
		const struct op_map_row *row = &g_array_index(rows, struct op_map_row, i);
		g_autofree char *key = key_of(row);
		op_vendor_events *events;

		if (g_hash_table_contains(read, key))
			continue;
		events = read_row(row, error);
		if (!events)
			return false;
		g_hash_table_insert(read, g_steal_pointer(&key), events);
	}
	if (!rows || !save(rows, read, &output, error))
		return false;
	if (!index->len)
		return op_fail(error, OP_ERROR_NOT_FOUND,
			       "The JSON files in %s have no core events", directory);
	return op_imported_read(index, error) && op_imported_write(index, error);
}
