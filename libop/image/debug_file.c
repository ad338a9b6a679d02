#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "libop/image/elf_file.h"
#include "libutil/text.h"

#define DEBUG_DIRECTORY "/usr/lib/debug"

static bool has_checksum(const op_elf_file *candidate, uint32_t wanted)
{
	size_t size;
	const char *bytes = elf_rawfile(candidate->elf, &size);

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

static void list_candidates(const op_elf_file *file, const char *root, GPtrArray *paths)
{
	g_autofree char *id = op_build_id_text(&file->identity.build_id);
	g_autofree char *directory = g_path_get_dirname(file->path);
	const char *inside = directory + (g_str_has_prefix(directory, root) ? strlen(root) : 0);
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(file->elf, &checksum);

	if (*id && *root)
		g_ptr_array_add(paths,
				g_strdup_printf("%s" DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug",
						root, id, id + 2));
	if (*id)
		g_ptr_array_add(paths, g_strdup_printf(DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug",
						       id, id + 2));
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
