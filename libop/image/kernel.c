#include "libop/image/kernel.h"

#include <fcntl.h>
#include <unistd.h>

#include "libutil/cursor.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/places.h"

static op_symtab *read_text_symbols(op_kallsyms *list, const char *first_symbol)
{
	uint64_t start = op_kallsyms_find_text(list, first_symbol);
	g_autoptr(op_symtab) table = op_symtab_new(NULL, 0);
	uint32_t rank = 0; /* of aliases, the last wins */

	while (start && op_kallsyms_next(list)) {
		bool at_end = *list->name == '_' && !strcmp(list->name, "_etext");
		struct op_symbol symbol = { list->name, list->address - start,
					    at_end ? 0 : UINT32_MAX };

		op_symtab_add(table, &symbol, at_end, rank++);
		if (at_end) {
			op_symtab_finish(table);
			return g_steal_pointer(&table);
		}
	}
	return NULL;
}

struct op_build_id op_build_id_in_notes(const char *path)
{
	g_autoptr(GString) notes = op_read_file(AT_FDCWD, path, NULL);
	struct op_cursor cur =
		op_cursor_over(notes ? notes->str : NULL, notes ? notes->len : 0, false);

	while (op_cursor_left(&cur)) {
		uint64_t name_size = op_cursor_u32(&cur), size = op_cursor_u32(&cur);
		uint32_t type = op_cursor_u32(&cur);
		struct op_cursor name = op_cursor_slice(&cur, (name_size + 3) / 4, 4);
		const void *content = op_cursor_slice(&cur, (size + 3) / 4, 4).data;

		if (type == NT_GNU_BUILD_ID && !strcmp(op_cursor_string(&name), ELF_NOTE_GNU))
			return op_build_id_make(content, size);
	}
	return op_build_id_make(NULL, 0);
}

struct op_build_id op_kernel_build_id(void)
{
	return op_build_id_in_notes("/sys/kernel/notes");
}

static op_symtab *load_cached(int cache, const char *name)
{
	op_autofd fd = op_open_regular(cache, name, NULL);
	g_autoptr(GMappedFile) file = fd < 0 ? NULL : g_mapped_file_new_from_fd(fd, false, NULL);
	g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

	return bytes ? op_symtab_load(bytes) : NULL;
}

static op_symtab *load_listed(void)
{
	g_autoptr(op_kallsyms) list = op_kallsyms_open(OP_RUNNING_KALLSYMS);

	return list ? read_text_symbols(list, NULL) : NULL;
}

struct cache_entry {
	int directory;
	char *name;
	op_symtab *table;
};

/* Takes over the entry, but not its table. */
static void *save(void *data)
{
	g_autofree struct cache_entry *entry = data;

	op_symtab_save(entry->table, entry->directory, entry->name);
	close(entry->directory);
	g_free(entry->name);
	return NULL;
}

static void begin_saving(struct cache_entry entry, GThread **saver)
{
	void *copy = g_memdup2(&entry, sizeof(entry));

	if (saver)
		*saver = g_thread_try_new("cache", save, copy, NULL);
	if (!saver || !*saver)
		save(copy);
}

op_image *op_kernel_image_soon(uint64_t *size, GThread **saver)
{
	struct op_build_id id = op_kernel_build_id();
	g_autofree char *id_text = op_build_id_text(&id);
	g_autofree char *name = g_strconcat("kallsyms-1-", id_text, NULL);
	op_autofd cache = id.size ? op_open_cache_directory() : -1;
	op_symtab *cached = cache < 0 ? NULL : load_cached(cache, name);
	op_symtab *table = cached ? cached : load_listed();

	if (!table)
		return NULL;
	if (!cached && cache >= 0)
		begin_saving(
			(struct cache_entry){ op_steal_fd(&cache), g_steal_pointer(&name), table },
			saver);
	*size = op_symtab_end(table);
	return op_image_from_symbols(table, &id);
}

op_image *op_kernel_image(uint64_t *size)
{
	return op_kernel_image_soon(size, NULL);
}

op_image *op_kallsyms_image(const char *path, const char *first_symbol, GError **error)
{
	g_autoptr(op_kallsyms) list = op_kallsyms_open(path);
	op_symtab *table = list ? read_text_symbols(list, first_symbol) : NULL;

	if (!list) {
		op_set_errno_error(error, "cannot open %s", path);
		return NULL;
	}
	if (!table)
		op_set_error(error, OP_ERROR_INVALID,
			     "%s has no addresses for the kernel's text. Copy " OP_RUNNING_KALLSYMS
			     " as root: others see only zeros.",
			     path);
	return table ? op_image_from_symbols(table, NULL) : NULL;
}
