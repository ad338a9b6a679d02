/* Strings: a CPU id, a vendor's mapfile and JSON, and the index of what was imported before. */
#include <fcntl.h>

#include "libop/event/catalog.h"
#include "libop/event/import.h"
#include "libutil/tree.h"
#include "testsuite/fuzz/fuzz.h"

void fuzz_vendor(struct op_cursor input)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	const char *cpuid = op_cursor_string(&input);
	g_autoptr(op_catalog) catalog = NULL;
	g_autoptr(GError) error = NULL;

	op_remove_tree(AT_FDCWD, FUZZ_DATA, NULL);
	fuzz_write_text("vendor/mapfile.csv", &input);
	fuzz_write_text("vendor/cpu/core.json", &input);
	fuzz_write_text(FUZZ_DATA "/oprofile/cpus", &input);
	g_assert_true(op_import_json("vendor", NULL, notes, &error) == !error);
	catalog = op_catalog_new(cpuid);
	op_catalog_load(catalog, NULL);
}
