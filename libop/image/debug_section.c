#include "libop/image/debug_section.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "libutil/parallel.h"

/* No deflate stream grows more, nor does any real debug information in zstd. */
#define MOST_INFLATION 1032

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

struct inflation {
	Elf_Scn *section;
	struct op_cursor deflated;
	void *bytes; /* NULL if the stream is damaged */
	size_t size;
	bool is_zstd;
};

static Elf_Scn *find_section(const op_elf_file *file, const char *name, bool *is_old)
{
	Elf_Scn *last = NULL;
	GElf_Shdr header;

	*is_old = false;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const char *found =
			gelf_getshdr(section, &header) ? op_elf_section_name(file, &header) : NULL;
		bool has_z = found && g_str_has_prefix(found, ".z");

		if (found && *found == '.' && !strcmp(found + has_z + 1, name + 1)) {
			last = section;
			*is_old = has_z;
		}
	}
	return last;
}

bool op_has_debug_section(const op_elf_file *file, const char *name)
{
	bool is_old;

	return find_section(file, name, &is_old);
}

/* False if nothing is left to do: libelf itself unpacks the rare kinds of compression. */
static bool plan(const op_elf_file *file, const char *name, struct inflation *job)
{
	bool is_old;
	Elf_Scn *section = find_section(file, name, &is_old);
	const Elf_Data *data;
	GElf_Chdr header;

	if (is_old)
		elf_compress_gnu(section, 0, 0);
	if (is_old || !gelf_getchdr(section, &header))
		return false;
	if (header.ch_type != ELFCOMPRESS_ZLIB && header.ch_type != ELFCOMPRESS_ZSTD) {
		elf_compress(section, 0, 0);
		return false;
	}
	data = elf_rawdata(section, NULL);
	if (!data || header.ch_size / MOST_INFLATION > data->d_size)
		return false;
	*job = (struct inflation){ section, op_cursor_over(data->d_buf, data->d_size, false),
				   .size = header.ch_size,
				   .is_zstd = header.ch_type == ELFCOMPRESS_ZSTD };
	return op_cursor_take(&job->deflated, gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
}

/* In small pages, a quarter of the time for a large section would go to page faults. */
static void *allocate(size_t size)
{
	char *bytes = g_try_malloc(size);
	size_t to_page = -(uintptr_t)bytes % getpagesize();

	if (bytes && size > to_page)
		madvise(bytes + to_page, size - to_page, MADV_HUGEPAGE);
	return bytes;
}

/* libdeflate takes less than half the time of zlib, which libelf would use. */
static bool unpack_zlib(const struct inflation *job, const void *stream, size_t size)
{
	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
	bool ok = inflater &&
		  !libdeflate_zlib_decompress(inflater, stream, size, job->bytes, job->size, NULL);

	libdeflate_free_decompressor(inflater);
	return ok;
}

/* libelf knows zstd only from 0.189 on, and only if it was built with it. */
static bool unpack_zstd(const struct inflation *job, const void *stream, size_t size)
{
	return ZSTD_decompress(job->bytes, job->size, stream, size) == job->size;
}

static void inflate(size_t index, void *jobs)
{
	struct inflation *job = (struct inflation *)jobs + index;
	size_t size = op_cursor_left(&job->deflated);
	const void *stream = op_cursor_take(&job->deflated, size);

	job->bytes = allocate(job->size);
	if (job->bytes && !(job->is_zstd ? unpack_zstd : unpack_zlib)(job, stream, size))
		g_clear_pointer(&job->bytes, g_free);
}

static void replace_section(const op_elf_file *file, const struct inflation *job)
{
	Elf_Data *data = elf_getdata(job->section, NULL);
	GElf_Shdr header;

	g_ptr_array_add(file->inflated, job->bytes);
	if (!data || !gelf_getshdr(job->section, &header))
		return;
	data->d_buf = job->bytes;
	data->d_size = header.sh_size = job->bytes ? job->size : 0;
	data->d_type = ELF_T_BYTE;
	header.sh_flags &= ~SHF_COMPRESSED;
	gelf_update_shdr(job->section, &header);
}

void op_inflate_debug_sections(const op_elf_file *file, const char *const *names)
{
	struct inflation *jobs = g_newa(struct inflation, g_strv_length((char **)names));
	unsigned count = 0;

	for (; *names; names++)
		count += plan(file, *names, &jobs[count]);
	op_run_in_parallel(count, inflate, jobs);
	for (unsigned i = 0; i < count; i++)
		replace_section(file, &jobs[i]);
}

struct op_cursor op_debug_section(const op_elf_file *file, const char *name)
{
	bool is_old;
	Elf_Scn *section = find_section(file, name, &is_old);
	GElf_Chdr compression;

	op_inflate_debug_sections(file, (const char *[]){ name, NULL });
	return op_elf_bytes(file, gelf_getchdr(section, &compression) ? NULL :
									elf_getdata(section, NULL));
}
