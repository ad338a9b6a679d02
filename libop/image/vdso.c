#include "libop/image/vdso.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "libutil/file.h"

#define LARGEST_VDSO (1 << 20)

/* Takes over @memory. */
static op_image *vdso_from_memory(void *memory, size_t size)
{
	return op_image_new(op_elf_file_from_memory(memory, size, "[vdso]"), OP_KEYS_FILE_OFFSET,
			    NULL);
}

op_image *op_vdso_image(void)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	size_t size = header ? header->e_shoff + (size_t)header->e_shnum * header->e_shentsize : 0;

	return header ? vdso_from_memory(g_memdup2(header, size), size) : NULL;
}

op_image *op_process_vdso_image(uint32_t pid, uint64_t start, uint64_t size)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/mem", pid);
	op_autofd fd = size <= LARGEST_VDSO ? op_open_regular(AT_FDCWD, path, NULL) : -1;
	g_autofree void *memory = fd < 0 ? NULL : g_malloc(size);

	if (!memory || pread(fd, memory, size, (off_t)start) != (ssize_t)size)
		return NULL;
	return vdso_from_memory(g_steal_pointer(&memory), size);
}
