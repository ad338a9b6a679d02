/*
 * What the kernel tells: the texts of kallsyms, modules, and a process's maps, stat and status;
 * then bytes that serve both as ELF notes and as the cache of kallsyms.
 */
#include "libop/image/kernel.h"

#include <fcntl.h>
#include <unistd.h>

#include "libop/convert/process_view.h"
#include "libop/image/kernel_parts.h"
#include "libutil/file.h"
#include "libutil/text.h"
#include "pe_profiling/live/procfs.h"
#include "testsuite/fuzz/fuzz.h"

static const char *const process_files[] = { "maps", "stat", "status", NULL };
static bool stands_in;

/* The linker sends calls of op_read_file() through the second of these; see local.mk. */
__typeof__(op_read_file) read_real_file __asm__("__real_op_read_file"), read_stand_in
	__asm__("__wrap_op_read_file");

GString *read_stand_in(int dir, const char *path, GError **error)
{
	const char *name = op_base_name(path);

	if (stands_in && g_strv_contains(process_files, name))
		return read_real_file(AT_FDCWD, name, error);
	return read_real_file(dir, path, error);
}

static void look_up(op_image *image)
{
	struct op_symbol symbol;

	for (uint64_t address = 1; image && address; address <<= 1)
		if (op_image_find_symbol(image, address - 1, &symbol)) {
			g_assert_cmpuint(address - 1 - symbol.address, <, symbol.size);
			g_free(g_strdup(symbol.name));
		}
}

static void try_symbols(struct op_cursor cache)
{
	g_autoptr(GBytes) bytes = g_bytes_new(fuzz_rest(cache), op_cursor_left(&cache));
	op_symtab *table = op_symtab_load(bytes);
	g_autoptr(op_image) cached = table ? op_image_from_symbols(table, NULL) : NULL;
	g_autoptr(op_image) core = op_kallsyms_image("proc/kallsyms", NULL, NULL);
	g_autoptr(op_image) module = op_module_image("proc/kallsyms", "unit", 0x9000, 0x1000);
	g_autoptr(GArray) parts = op_kernel_parts(".");

	look_up(cached);
	look_up(core);
	look_up(module);
	for (unsigned i = 0; i < parts->len; i++)
		look_up(g_array_index(parts, struct op_kernel_part, i).image);
}

static bool check_record(const struct op_record *record, void *data G_GNUC_UNUSED,
			 GError **error G_GNUC_UNUSED)
{
	if (op_record_is_mmap(record))
		g_assert_cmpuint(strlen(record->mmap.path), <, PATH_MAX);
	return true;
}

static void try_process(int pid)
{
	struct op_process_view view;

	op_describe_process(pid, check_record, NULL, NULL);
	op_describe_blocked(pid, check_record, NULL, NULL);
	op_process_view_read(pid, &view);
	op_process_of(pid);
	op_is_running(pid, false);
}

void fuzz_kernel(struct op_cursor input)
{
	stands_in = true;
	fuzz_write_text("proc/kallsyms", &input);
	fuzz_write_text("proc/modules", &input);
	for (const char *const *name = process_files; *name; name++)
		fuzz_write_text(*name, &input);
	fuzz_write("notes", input);
	op_build_id_in_notes("notes");
	try_symbols(input);
	try_process(getpid());
}
