#include "libop/convert/mapped_file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>

#include "libutil/clock.h"
#include "libutil/file.h"

/* A file that is rebuilt often gets the inode of the old one, but never its generation. */
static bool same_inode(const struct op_mapped_file *mapped, const op_elf_file *file)
{
	long generation = 0;

	/* Overlay file systems keep their layer's number in the upper bits. */
	if ((uint32_t)mapped->inode != (uint32_t)file->status.st_ino)
		return false;
	return !mapped->generation || ioctl(file->fd, FS_IOC_GETVERSION, &generation) ||
	       (uint32_t)generation == (uint32_t)mapped->generation;
}

/* Either time alone misleads: mtime can be set, and unlinking changes ctime. */
static bool written_since(const op_elf_file *file, int64_t time)
{
	return op_nanoseconds(file->status.st_mtim) > time &&
	       op_nanoseconds(file->status.st_ctim) > time;
}

static bool is_mapped_file(const struct op_mapped_file *mapped, const op_elf_file *file,
			   const struct op_code_sources *sources)
{
	if (mapped->build_id.size)
		return op_build_id_equal(&mapped->build_id, &file->identity.build_id);
	if (!sources->local)
		/* Whoever names a root vouches for it. */
		return sources->root || (sources->unchanged_since && same_inode(mapped, file) &&
					 !written_since(file, sources->unchanged_since));
	if (mapped->inode && !same_inode(mapped, file))
		return false;
	return !sources->clock_origin ||
	       !written_since(file, sources->clock_origin + (int64_t)mapped->time);
}

/* Where perf keeps a copy of each build that it has recorded, and `perf archive` unpacks them. */
static char *in_perf_cache(const struct op_build_id *build_id)
{
	g_autofree char *id = op_build_id_text(build_id);

	return *id ? g_strdup_printf("%s/.debug/.build-id/%.2s/%s/elf", g_get_home_dir(), id,
				     id + 2) :
		     NULL;
}

op_elf_file *op_mapped_file_open(const struct op_mapped_file *mapped,
				 const struct op_code_sources *sources)
{
	g_autofree char *path = g_strconcat(sources->root ? sources->root : "", mapped->path, NULL);
	g_autofree char *program = g_strdup_printf("/proc/%u/exe", mapped->pid);
	bool checkable = mapped->build_id.size || mapped->inode;
	g_autofree char *cached = sources->local ? NULL : in_perf_cache(&mapped->build_id);
	const char *const ways[] = {
		path,
		sources->local && checkable ? program : NULL,
		sources->root && mapped->build_id.size ? mapped->path : NULL,
		cached,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
		int fd = ways[i] ? op_open_regular(AT_FDCWD, ways[i], NULL) : -1;
		g_autoptr(op_elf_file) file =
			fd < 0 ? NULL : op_elf_file_adopt(fd, path, OP_ELF_COPY, NULL);

		if (file && is_mapped_file(mapped, file, sources))
			return g_steal_pointer(&file);
	}
	return NULL;
}
