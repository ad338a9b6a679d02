#include <lzma.h>

#include "libop/image/elf_file.h"

#define LARGEST (256u << 20)

op_elf_file *op_elf_read_mini_debug(const op_elf_file *file)
{
	GElf_Shdr header;
	Elf_Data *packed = elf_getdata(op_elf_find_section(file, ".gnu_debugdata", &header), NULL);
	lzma_stream stream = LZMA_STREAM_INIT;
	g_autofree uint8_t *bytes = NULL;
	size_t size = 0;
	lzma_ret state;

	if (!packed || !packed->d_buf)
		return NULL;
	state = lzma_stream_decoder(&stream, LARGEST, 0);
	stream.next_in = packed->d_buf;
	stream.avail_in = packed->d_size;
	while (state == LZMA_OK && size < LARGEST) {
		stream.avail_out = size + 4 * packed->d_size + 1;
		bytes = g_realloc(bytes, size + stream.avail_out);
		stream.next_out = bytes + size;
		state = lzma_code(&stream, LZMA_FINISH);
		size = stream.total_out;
	}
	lzma_end(&stream);
	return state == LZMA_STREAM_END ?
		       op_elf_file_from_memory(g_steal_pointer(&bytes), size, file->path) :
		       NULL;
}
