#include "libop/image/debug_file.h"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "libutil/cursor.h"
#include "libutil/text.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

static bool has_checksum(const op_elf_file *candidate, uint32_t wanted)
{
	size_t size;
	const char *bytes = op_elf_contents(candidate, &size);

	return bytes && crc32_z(0, (const unsigned char *)bytes, size) == wanted;
}

static bool belongs_to(const op_elf_file *candidate, const op_elf_file *file)
{
	GElf_Word checksum;

	if (candidate->status.st_ino == file->status.st_ino &&
	    candidate->status.st_dev == file->status.st_dev)
		return false;
	if (file->identity.build_id.size)
		return op_build_id_equal(&file->identity.build_id, &candidate->identity.build_id);
	return dwelf_elf_gnu_debuglink(file->elf, &checksum) && has_checksum(candidate, checksum);
}

char *op_debug_path_by_id(const char *root, const struct op_build_id *build_id)
{
	g_autofree char *id = op_build_id_text(build_id);

	return g_strdup_printf("%s" DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", root, id, id + 2);
}

static void list_by_id(const struct op_build_id *id, const char *root, GPtrArray *paths)
{
	if (id->size && *root)
		g_ptr_array_add(paths, op_debug_path_by_id(root, id));
	if (id->size)
		g_ptr_array_add(paths, op_debug_path_by_id("", id));
}

static void list_candidates(const op_elf_file *file, const char *root, GPtrArray *paths)
{
	g_autofree char *directory = g_path_get_dirname(file->path);
	const char *inside = directory + (g_str_has_prefix(directory, root) ? strlen(root) : 0);
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(file->elf, &checksum);

	list_by_id(&file->identity.build_id, root, paths);
	if (!link)
		return;
	link = op_base_name(link);
	g_ptr_array_add(paths, g_build_filename(directory, ".debug", link, NULL));
	g_ptr_array_add(paths, g_build_filename(root, DEBUG_DIRECTORY, inside, link, NULL));
	g_ptr_array_add(paths, g_build_filename(directory, link, NULL));
}

op_elf_file *op_elf_find_debug_file(const op_elf_file *file, const char *root)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	list_candidates(file, root ? root : "", paths);
	for (unsigned i = 0; i < paths->len; i++) {
		g_autoptr(op_elf_file) candidate =
			op_elf_file_open(paths->pdata[i], file->access, NULL);

		if (candidate && belongs_to(candidate, file))
			return g_steal_pointer(&candidate);
	}
	return NULL;
}

const char *op_elf_shared_dwarf_link(const op_elf_file *file, struct op_build_id *id)
{
	GElf_Shdr header;
	Elf_Scn *section = op_elf_find_section(file, ".gnu_debugaltlink", &header);
	struct op_cursor cur = op_elf_bytes(file, elf_getdata(section, NULL));
	const char *path = op_cursor_string(&cur);

	*id = op_build_id_make(cur.data + cur.pos, op_cursor_left(&cur));
	return path;
}

/* A relative link starts from where the file really is. */
static struct op_build_id list_shared(const op_elf_file *file, const char *root, GPtrArray *paths)
{
	struct op_build_id id;
	const char *link = op_elf_shared_dwarf_link(file, &id);
	g_autofree char *real = id.size ? realpath(file->path, NULL) : NULL;
	g_autofree char *directory = real ? g_path_get_dirname(real) : NULL;

	if (!real)
		return id;
	list_by_id(&id, root, paths);
	if (*link == '/' && *root)
		g_ptr_array_add(paths, g_build_filename(root, link, NULL));
	g_ptr_array_add(paths, g_canonicalize_filename(link, directory));
	return id;
}

op_elf_file *op_elf_find_shared_dwarf(const op_elf_file *file, const char *root)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	struct op_build_id id = list_shared(file, root ? root : "", paths);

	for (unsigned i = 0; i < paths->len; i++) {
		g_autoptr(op_elf_file) candidate =
			op_elf_file_open(paths->pdata[i], file->access, NULL);

		if (candidate && op_build_id_equal(&id, &candidate->identity.build_id))
			return g_steal_pointer(&candidate);
	}
	return NULL;
}
