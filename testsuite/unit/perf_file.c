#include "testsuite/unit/perf_file.h"

#include <stdio.h>

#include "libutil/encode.h"

#define WORD sizeof(uint64_t)
#define MAGIC UINT64_C(0x32454c4946524550)
#define RECORD_ATTR 64
#define FILE_HEADER_SIZE (13 * WORD)
#define SAMPLE_ID_ALL_BIT 18

perf_file perf_file_new(bool swap)
{
	return (perf_file){
		.attr = { .type = PERF_TYPE_SOFTWARE,
			  .sample_period = 1000,
			  .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
					 PERF_SAMPLE_CPU },
		.swap = swap,
		.records = g_string_new(NULL),
	};
}

void perf_file_clear(perf_file *file)
{
	g_string_free(file->records, true);
}

static bool is_big_endian(const perf_file *file)
{
	return (G_BYTE_ORDER == G_BIG_ENDIAN) != file->swap;
}

void perf_file_put(perf_file *file, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++)
		g_string_append_c(file->records,
				  (char)(value >> 8 * (is_big_endian(file) ? size - 1 - i : i)));
}

void perf_file_begin(perf_file *file, uint32_t type, uint16_t misc)
{
	file->record_start = file->records->len;
	perf_file_put(file, type, 4);
	perf_file_put(file, misc, 2);
	perf_file_put(file, 0, 2);
}

void perf_file_end(perf_file *file)
{
	uint16_t size = file->records->len - file->record_start;

	size = file->swap ? GUINT16_SWAP_LE_BE(size) : size;
	memcpy(file->records->str + file->record_start + 6, &size, sizeof(size));
}

void perf_file_end_with(perf_file *file, uint32_t pid, uint64_t time, uint32_t cpu)
{
	perf_file_put(file, pid, 4);
	perf_file_put(file, pid, 4);
	perf_file_put(file, time, WORD);
	perf_file_put(file, cpu, 4);
	perf_file_put(file, 0, 4);
	perf_file_end(file);
}

void perf_file_sample(perf_file *file, uint32_t pid, uint64_t time, uint64_t ip)
{
	perf_file_begin(file, PERF_RECORD_SAMPLE,
			ip >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);
	perf_file_put(file, ip, WORD);
	perf_file_end_with(file, pid, time, 0);
}

void perf_file_mmap(perf_file *file, uint16_t misc, uint32_t pid, uint64_t time, struct op_mmap map)
{
	perf_file_begin(file, PERF_RECORD_MMAP, misc);
	perf_file_put(file, pid, 4);
	perf_file_put(file, pid, 4);
	perf_file_put(file, map.start, WORD);
	perf_file_put(file, map.length, WORD);
	perf_file_put(file, map.offset, WORD);
	op_put_string(file->records, map.path);
	op_put_padding(file->records, WORD);
	perf_file_end_with(file, pid, time, 0);
}

void perf_file_round(perf_file *file)
{
	perf_file_begin(file, PERF_FILE_ROUND, 0);
	perf_file_end(file);
}

static void put_attr(perf_file *out, const struct perf_event_attr *attr)
{
	perf_file_put(out, attr->type, 4);
	perf_file_put(out, PERF_ATTR_SIZE_VER4, 4);
	perf_file_put(out, attr->config, WORD);
	perf_file_put(out, attr->sample_period, WORD);
	perf_file_put(out, attr->sample_type, WORD);
	perf_file_put(out, attr->read_format, WORD);
	perf_file_put(
		out,
		UINT64_C(1) << (is_big_endian(out) ? 63 - SAMPLE_ID_ALL_BIT : SAMPLE_ID_ALL_BIT),
		WORD);
	for (int i = 0; i < 3; i++)
		perf_file_put(out, 0, WORD);
	perf_file_put(out, attr->branch_sample_type, WORD);
	perf_file_put(out, attr->sample_regs_user, WORD);
	perf_file_put(out, 0, WORD);
	perf_file_put(out, attr->sample_regs_intr, WORD);
}

GString *perf_file_bytes(const perf_file *file, bool as_pipe)
{
	const uint64_t entry = PERF_ATTR_SIZE_VER4 + 2 * WORD;
	const uint64_t header[13] = {
		MAGIC,
		as_pipe ? 2 * WORD : FILE_HEADER_SIZE,
		entry,
		FILE_HEADER_SIZE,
		entry,
		FILE_HEADER_SIZE + entry,
		file->records->len,
	};
	perf_file out = perf_file_new(file->swap);

	for (size_t i = 0; i < header[1] / WORD; i++)
		perf_file_put(&out, header[i], WORD);
	if (as_pipe)
		perf_file_begin(&out, RECORD_ATTR, 0);
	put_attr(&out, &file->attr);
	if (as_pipe)
		perf_file_end(&out);
	for (int i = 0; !as_pipe && i < 2; i++)
		perf_file_put(&out, 0, WORD); /* it has no ids */
	op_put_bytes(out.records, file->records->str, file->records->len);
	return out.records;
}

op_recording *perf_file_open(const char *directory, const void *bytes, size_t size, GError **error)
{
	g_autofree char *path = g_build_filename(directory, "perf.data", NULL);
	FILE *out = fopen(path, "we");

	g_assert_nonnull(out);
	g_assert_cmpuint(fwrite(bytes, 1, size, out), ==, size);
	g_assert_cmpint(fclose(out), ==, 0);
	return op_recording_open(path, false, error);
}
