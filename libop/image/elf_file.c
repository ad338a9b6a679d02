#include "libop/image/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>

#include "libutil/clock.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"

static op_elf_file *new_file(int fd, const char *path, enum op_elf_access access)
{
	op_elf_file *file = g_new0(op_elf_file, 1);

	elf_version(EV_CURRENT);
	file->fd = fd;
	file->path = g_strdup(path);
	file->access = access;
	file->inflated = g_ptr_array_new_with_free_func(g_free);
	return file;
}

static bool identify(op_elf_file *file)
{
	const void *id = NULL;
	ssize_t size;

	if (elf_kind(file->elf) != ELF_K_ELF)
		return false;
	size = dwelf_elf_gnu_build_id(file->elf, &id);
	file->identity.build_id = op_build_id_make(id, MAX(size, 0));
	file->identity.size = file->status.st_size;
	file->identity.mtime = file->status.st_mtime;
	file->identity.mtime_fraction = file->status.st_mtim.tv_nsec;
	return true;
}

op_elf_file *op_elf_file_adopt(int fd, const char *path, enum op_elf_access access, GError **error)
{
	g_autoptr(op_elf_file) file = new_file(fd, path, access);

	if (!fstat(fd, &file->status))
		file->elf =
			elf_begin(fd, access == OP_ELF_MAP ? ELF_C_READ_MMAP : ELF_C_READ, NULL);
	/* Many distributions compress their kernel modules. */
	if (file->elf && elf_kind(file->elf) == ELF_K_NONE && strstr(op_base_name(path), ".ko.")) {
		elf_end(file->elf);
		file->elf = dwelf_elf_begin(fd);
	}
	if (identify(file))
		return g_steal_pointer(&file);
	op_set_error(error, OP_ERROR_CORRUPT, "%s is not an ELF file", path);
	return NULL;
}

op_elf_file *op_elf_file_open(const char *path, enum op_elf_access access, GError **error)
{
	int fd = op_open_regular(AT_FDCWD, path, error);

	return fd < 0 ? NULL : op_elf_file_adopt(fd, path, access, error);
}

op_elf_file *op_elf_file_from_memory(void *memory, size_t size, const char *name)
{
	g_autoptr(op_elf_file) file = new_file(-1, name, OP_ELF_COPY);

	file->memory = memory;
	file->elf = elf_memory(memory, size);
	return identify(file) ? g_steal_pointer(&file) : NULL;
}

void op_elf_file_free(op_elf_file *file)
{
	elf_end(file->elf);
	op_close(&file->fd);
	g_ptr_array_unref(file->inflated);
	g_free(file->memory);
	g_free(file->path);
	g_free(file);
}

bool op_elf_file_unchanged(const op_elf_file *file)
{
	struct stat now;

	return file->fd < 0 ||
	       (!fstat(file->fd, &now) && now.st_size == file->status.st_size &&
		op_nanoseconds(now.st_mtim) == op_nanoseconds(file->status.st_mtim));
}

enum op_abi op_elf_abi(const op_elf_file *file)
{
	const Elf32_Ehdr *header = elf32_getehdr(file->elf);

	if (!header)
		return OP_ABI_64;
	return header->e_machine == EM_X86_64 ? OP_ABI_32_ON_64 : OP_ABI_32;
}

const char *op_elf_contents(const op_elf_file *file, size_t *size)
{
	if (file->access == OP_ELF_MAP || file->memory)
		return elf_rawfile(file->elf, size);
	/* After elf_rawfile(), libelf would never free the sections that it had read before. */
	if (!file->copy)
		((op_elf_file *)file)->copy =
			elf_getdata_rawchunk(file->elf, 0, file->status.st_size, ELF_T_BYTE);
	*size = file->copy ? file->copy->d_size : 0;
	return file->copy ? file->copy->d_buf : NULL;
}

struct op_cursor op_elf_bytes(const op_elf_file *file, const Elf_Data *data)
{
	bool is_big = elf_getident(file->elf, NULL)[EI_DATA] == ELFDATA2MSB;

	if (!data || !data->d_buf)
		return op_cursor_over("", 0, false);
	return op_cursor_over(data->d_buf, data->d_size, is_big != (G_BYTE_ORDER == G_BIG_ENDIAN));
}

const char *op_elf_section_name(const op_elf_file *file, const GElf_Shdr *header)
{
	size_t names;

	return elf_getshdrstrndx(file->elf, &names) ? NULL :
						      elf_strptr(file->elf, names, header->sh_name);
}

Elf_Scn *op_elf_find_section(const op_elf_file *file, const char *name, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, header) &&
		    !g_strcmp0(op_elf_section_name(file, header), name))
			return section;
	return NULL;
}

const char *op_elf_code_section(const op_elf_file *file, uint64_t address, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, header) && header->sh_flags & SHF_EXECINSTR &&
		    address - header->sh_addr < header->sh_size)
			return op_elf_section_name(file, header);
	return NULL;
}

const void *op_elf_code(const op_elf_file *file, uint64_t address, size_t *size)
{
	size_t file_size;
	const char *bytes = op_elf_contents(file, &file_size);
	GElf_Shdr header;

	if (!bytes || !op_elf_code_section(file, address, &header) ||
	    header.sh_type == SHT_NOBITS || header.sh_offset > file_size ||
	    header.sh_size > file_size - header.sh_offset)
		return NULL;
	*size = header.sh_size - (address - header.sh_addr);
	return bytes + header.sh_offset + (address - header.sh_addr);
}
