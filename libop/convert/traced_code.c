#include "libop/convert/traced_code.h"

bool op_traced_code_init(op_traced_code *code, const char *kcore, uint64_t text_start,
			 GError **error)
{
	GElf_Shdr text;

	*code = (op_traced_code){ .kernel = kcore ? op_elf_file_open(kcore, OP_ELF_MAP, error) :
						    NULL };
	op_table_init(&code->pokes, struct op_poke, byte);
	if (code->kernel && text_start && op_elf_find_section(code->kernel, ".text", &text))
		code->kernel_slide = text_start - text.sh_addr;
	return code->kernel || !kcore;
}

void op_traced_code_clear(op_traced_code *code)
{
	g_clear_pointer(&code->kernel, op_elf_file_free);
	op_table_clear(&code->pokes.base);
}

void op_traced_code_poke(op_traced_code *code, struct op_cursor body)
{
	struct op_poke poke = { .address = op_cursor_u64(&body) };
	uint16_t old_size = op_cursor_u16(&body), new_size = op_cursor_u16(&body);
	struct op_cursor bytes;

	op_cursor_take(&body, old_size);
	for (bytes = op_cursor_slice(&body, new_size, 1); op_cursor_left(&bytes); poke.address++)
		op_table_get(&code->pokes, &poke)->byte = op_cursor_u8(&bytes);
}

static size_t read_file(const op_elf_file *file, uint64_t offset, unsigned char *out, size_t size)
{
	size_t file_size = 0;
	const char *bytes = file ? op_elf_contents(file, &file_size) : NULL;

	if (!bytes || offset >= file_size)
		return 0;
	size = MIN(size, file_size - offset);
	memcpy(out, bytes + offset, size);
	return size;
}

static size_t read_segments(const op_elf_file *file, uint64_t address, unsigned char *out,
			    size_t size)
{
	GElf_Phdr segment;

	for (int i = 0; file && gelf_getphdr(file->elf, i, &segment); i++) {
		uint64_t inside = address - segment.p_vaddr;

		if (segment.p_type == PT_LOAD && inside < segment.p_filesz)
			return read_file(file, segment.p_offset + inside, out,
					 MIN(size, segment.p_filesz - inside));
	}
	return 0;
}

/* Pokes also make code where the file has none, as in trampolines. */
static size_t read_kernel(const op_traced_code *code, uint64_t address, unsigned char *out,
			  size_t size)
{
	size_t got = read_segments(code->kernel, address - code->kernel_slide, out, size);

	for (size_t i = 0; code->pokes.len && i < size && i <= got; i++) {
		struct op_poke key = { .address = address + i };
		uint32_t row = op_table_find(&code->pokes, &key);

		if (row != OP_NONE) {
			out[i] = code->pokes.rows[row].byte;
			got += i == got;
		}
	}
	return got;
}

size_t op_traced_code_read(op_traced_code *code, struct op_process *process, uint64_t address,
			   unsigned char *out, size_t size)
{
	const struct op_mapping *mapping =
		process ? op_tracker_mapping(code->tracker, process, address) : NULL;
	const op_image *image =
		mapping && mapping->code ?
			op_code_image(op_tracker_codes(code->tracker), mapping->code) :
			NULL;

	if (!process)
		return read_kernel(code, address, out, size);
	return image ? read_file(op_image_file(image), op_mapping_key(mapping, address), out,
				 MIN(size, mapping->end - address)) :
		       0;
}
