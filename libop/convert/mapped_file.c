#include "libop/convert/mapped_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/statfs.h>

#include "libop/convert/process_view.h"
#include "libutil/clock.h"
#include "libutil/file.h"

#define BCACHEFS_MAGIC 0xca451a4e

/* Each mount numbers its inodes alike.  Some file systems give stat() devices of their own. */
static bool same_device(const struct op_mapped_file *mapped, const op_elf_file *file)
{
	struct statfs system;
	uint32_t type;

	if (!mapped->device || mapped->device == file->status.st_dev)
		return true;
	type = fstatfs(file->fd, &system) ? 0 : system.f_type;
	return type == OVERLAYFS_SUPER_MAGIC || type == BTRFS_SUPER_MAGIC || type == BCACHEFS_MAGIC;
}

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
					 same_device(mapped, file) &&
					 !written_since(file, sources->unchanged_since));
	if (mapped->inode && !(same_inode(mapped, file) && same_device(mapped, file)))
		return false;
	return !sources->clock_origin ||
	       !written_since(file, op_time_after(sources->clock_origin, mapped->time));
}

/* Where perf keeps a copy of each build that it has recorded, and `perf archive` unpacks them. */
static char *in_perf_cache(const struct op_build_id *build_id)
{
	g_autofree char *id = op_build_id_text(build_id);

	return *id ? g_strdup_printf("%s/.debug/.build-id/%.2s/%s/elf", g_get_home_dir(), id,
				     id + 2) :
		     NULL;
}

/* Takes over @fd.  Its debug file is sought as if it were at its path under @root. */
static op_image *adopt(const struct op_mapped_file *mapped, const struct op_code_sources *sources,
		       int fd, const char *root)
{
	g_autofree char *path = g_strconcat(root ? root : "", mapped->path, NULL);
	g_autoptr(op_elf_file) file =
		fd < 0 ? NULL : op_elf_file_adopt(fd, path, OP_ELF_COPY, NULL);

	if (!file || !is_mapped_file(mapped, file, sources))
		return NULL;
	return op_image_new(g_steal_pointer(&file), OP_KEYS_FILE_OFFSET, root);
}

static op_image *open_first(const struct op_mapped_file *mapped,
			    const struct op_code_sources *sources, const char *const ways[3],
			    const char *root)
{
	op_image *image = NULL;

	for (size_t i = 0; i < 3 && !image; i++)
		if (ways[i])
			image = adopt(mapped, sources, op_open_regular(AT_FDCWD, ways[i], NULL),
				      root);
	return image;
}

/* A process may have another root than ours, and holds what it maps even if that is deleted. */
static op_image *open_through(uint32_t pid, const struct op_mapped_file *mapped,
			      const struct op_code_sources *sources)
{
	g_autofree char *root = g_strdup_printf("/proc/%u/root", pid);
	g_autofree char *program = g_strdup_printf("/proc/%u/exe", pid);
	g_autofree char *mapping = g_strdup_printf("/proc/%u/map_files/%" PRIx64 "-%" PRIx64, pid,
						   mapped->start, mapped->start + mapped->length);
	op_autofd root_dir = op_process_root_open(pid);
	op_autofd place = op_open_inside(root_dir, mapped->path, O_PATH);
	g_autofree char *inside = place < 0 ? NULL : g_strdup_printf("/proc/self/fd/%d", place);
	op_image *image = root_dir < 0 ?
				  NULL :
				  open_first(mapped, sources,
					     (const char *[]){ inside, program, mapping }, root);

	/* That root ends with the process. */
	if (image)
		op_image_debug_file(image);
	return image;
}

static op_image *open_through_processes(const struct op_mapped_file *mapped,
					const struct op_code_sources *sources)
{
	const uint32_t *ancestors = mapped->ancestors.pids;
	op_image *image = open_through(mapped->pid, mapped, sources);

	for (size_t i = 0; !image && i < G_N_ELEMENTS(mapped->ancestors.pids) && ancestors[i]; i++)
		image = open_through(ancestors[i], mapped, sources);
	return image;
}

op_image *op_mapped_file_open(const struct op_mapped_file *mapped,
			      const struct op_code_sources *sources)
{
	g_autofree char *path = g_strconcat(sources->root ? sources->root : "", mapped->path, NULL);
	g_autofree char *cached = sources->local ? NULL : in_perf_cache(&mapped->build_id);
	const char *unrooted = sources->root && mapped->build_id.size ? mapped->path : NULL;
	op_image *image = open_first(mapped, sources, (const char *[]){ path, unrooted, cached },
				     sources->root);

	if (!image && sources->local && (mapped->build_id.size || mapped->inode))
		image = open_through_processes(mapped, sources);
	return image;
}
