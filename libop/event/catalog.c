/* Chooses and reads the tables of a CPU. */
#include "libop/event/catalog_private.h"
#include "libop/event/imported.h"
#include "libop/event/table_read.h"
#include "libutil/error.h"

#define STRING_BLOCK_SIZE 256

static void clear_source(void *data)
{
	op_event_table_free(((struct op_catalog_source *)data)->table);
}

static op_catalog *new_catalog(void)
{
	op_catalog *catalog = g_new0(op_catalog, 1);

	catalog->strings = g_string_chunk_new(STRING_BLOCK_SIZE);
	catalog->sources = g_array_new(false, false, sizeof(struct op_catalog_source));
	g_array_set_clear_func(catalog->sources, clear_source);
	catalog->kinds = g_ptr_array_new();
	return catalog;
}

op_catalog *op_catalog_new(const char *cpuid)
{
	op_catalog *catalog = new_catalog();

	catalog->cpuid = op_cpuid(cpuid);
	catalog->model = *op_cpu_model_of(catalog->cpuid);
	catalog->x86 = op_cpuid_is_x86(catalog->cpuid);
	return catalog;
}

op_catalog *op_catalog_new_for_type(const char *name)
{
	const struct op_cpu_type *type = op_cpu_type_by_name(name);
	const char *directory = type ? type->directory : name;
	const struct op_cpu_model *model = op_cpu_model_using(directory);
	op_catalog *catalog;

	if (!type && (!strchr(name, '/') || !op_event_table_exists(NULL, name)))
		return NULL;
	catalog = new_catalog();
	directory = g_string_chunk_insert(catalog->strings, directory);
	catalog->x86 =
		g_str_has_prefix(directory, "i386/") || g_str_has_prefix(directory, "x86-64/");
	if (model)
		catalog->model = *model;
	else if (!type || type->number != OP_CPU_TIMER)
		catalog->model.cores[0].directory = directory;
	if (type)
		catalog->model.type = directory;
	return catalog;
}

void op_catalog_free(op_catalog *catalog)
{
	g_free(catalog->cpuid);
	g_string_chunk_free(catalog->strings);
	g_clear_error(&catalog->failure);
	g_clear_pointer(&catalog->spellings, op_event_table_free);
	g_array_unref(catalog->sources);
	g_ptr_array_unref(catalog->kinds);
	g_free(catalog);
}

const struct op_cpu_type *op_catalog_type(const op_catalog *catalog)
{
	return op_cpu_model_type(&catalog->model);
}

static bool add_source(op_catalog *catalog, const char *base, const char *directory,
		       const char *pmu, GError **error)
{
	struct op_catalog_source source = { NULL, op_event_table_read(base, directory, error) };

	if (!source.table)
		return false;
	if (pmu && strcmp(pmu, "cpu") != 0) {
		source.pmu = g_string_chunk_insert_const(catalog->strings, pmu);
		if (!g_ptr_array_find(catalog->kinds, source.pmu, NULL))
			g_ptr_array_add(catalog->kinds, (void *)source.pmu);
	}
	g_array_append_val(catalog->sources, source);
	return true;
}

static bool add_imported(op_catalog *catalog, GError **error)
{
	g_autoptr(GArray) index = op_imported_new();
	g_autoptr(GHashTable) served = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *base = op_imported_base();

	if (!op_imported_read(index, error))
		return false;
	for (unsigned i = 0; i < index->len; i++) {
		struct op_imported_table *row = &g_array_index(index, struct op_imported_table, i);

		if (op_cpuid_matches(row->pattern, catalog->cpuid) &&
		    op_event_table_exists(base, row->directory) &&
		    g_hash_table_add(served, row->pmu) &&
		    !add_source(catalog, base, row->directory, row->pmu, error))
			return false;
	}
	return true;
}

static bool add_by_id(op_catalog *catalog, GError **error)
{
	g_autofree char *directory = op_cpuid_directory(catalog->cpuid);

	return !op_event_table_exists(NULL, directory) ||
	       add_source(catalog, NULL, directory, NULL, error);
}

static bool add_own(op_catalog *catalog, GError **error)
{
	unsigned imported = catalog->sources->len;

	for (size_t i = 0; i < G_N_ELEMENTS(catalog->model.cores); i++) {
		const struct op_core_kind *core = &catalog->model.cores[i];

		/* Which of these there are depends on the libpfm4 of the build. */
		if (core->directory && op_event_table_exists(NULL, core->directory) &&
		    !add_source(catalog, NULL, core->directory, core->pmu, error))
			return false;
	}
	return catalog->sources->len > imported || !catalog->cpuid || add_by_id(catalog, error);
}

static bool add_spellings(op_catalog *catalog, GError **error)
{
	const char *directory = catalog->model.spellings;

	/* The user's own tree need not have more than the directory of the CPU's type. */
	if (!directory || (catalog->sources->len && !op_event_table_exists(NULL, directory)))
		return true;
	catalog->spellings = op_event_table_read(NULL, directory, error);
	return catalog->spellings;
}

static bool read_tables(op_catalog *catalog, GError **error)
{
	const char *type = catalog->model.type;

	if (op_event_files_are_missing())
		return op_fail(error, OP_ERROR_UNSUPPORTED,
			       "The CPUs' event files are neither in " OP_DATADIR
			       " nor in ../share/oprofile from this program.\n"
			       "Install them, or name their directory in OPROFILE_EVENTS_DIR.");
	if (catalog->cpuid && !op_events_base_override() && !add_imported(catalog, error))
		return false;
	if (!add_own(catalog, error) || !add_spellings(catalog, error))
		return false;
	if (!catalog->kinds->len)
		g_ptr_array_add(catalog->kinds, NULL);
	if (catalog->cpuid || catalog->spellings || catalog->sources->len ||
	    !catalog->model.cores[0].directory)
		return true;
	return op_fail(error, OP_ERROR_UNSUPPORTED,
		       "There are no event files for %s: the libpfm4 of this build had none.\n"
		       "OPROFILE_EVENTS_DIR can name a directory that has them.",
		       type);
}

bool op_catalog_load(op_catalog *catalog, GError **error)
{
	if (!catalog->loaded)
		read_tables(catalog, &catalog->failure);
	catalog->loaded = true;
	if (catalog->failure)
		g_propagate_error(error, g_error_copy(catalog->failure));
	return !catalog->failure;
}
