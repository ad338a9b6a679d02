/* In many kernels, a function of the vdso is only a jump to its body, which has no symbol. */
#include "libop/image/cfi_table.h"
#include "libop/image/elf_file.h"
#include "libutil/cursor.h"

#define LARGEST_VDSO (64 << 10)
#define VDSO_PREFIX "__vdso_"
#define END_BRANCH_64 0xfa1e0ff3
#define END_BRANCH_32 0xfb1e0ff3
#define NEAR_JUMP 0xe9
#define SHORT_JUMP 0xeb

struct stub {
	uint64_t address, target;
};

static Elf_Data *section_bytes(const op_elf_file *file, const char *name, GElf_Shdr *header)
{
	Elf_Data *data = elf_getdata(op_elf_find_section(file, name, header), NULL);

	return data && data->d_buf ? data : NULL;
}

/* Where the code at @address jumps at once; 0 if it does anything else. */
static uint64_t jump_target(const op_elf_file *file, uint64_t address)
{
	GElf_Shdr header;
	const Elf_Data *text = section_bytes(file, ".text", &header);
	struct op_cursor cur, ahead;
	uint32_t first;
	int64_t distance;
	uint8_t opcode;

	if (!text)
		return 0;
	cur = op_cursor_over(text->d_buf, text->d_size, false);
	op_cursor_seek(&cur, address - header.sh_addr);
	ahead = cur;
	first = op_cursor_u32(&ahead);
	if (first == END_BRANCH_64 || first == END_BRANCH_32)
		cur = ahead;
	opcode = op_cursor_u8(&cur);
	distance = opcode == NEAR_JUMP ? (int32_t)op_cursor_u32(&cur) : (int8_t)op_cursor_u8(&cur);
	if (cur.overrun || (opcode != NEAR_JUMP && opcode != SHORT_JUMP))
		return 0;
	return header.sh_addr + cur.pos + distance;
}

/* The size of the function that starts at @address, as its unwinding entry has it; else 0. */
static uint32_t function_size(const op_elf_file *file, uint64_t address)
{
	op_cfi_table *table = op_cfi_table_eh_frame(file);
	struct op_cfi_entry entry;
	bool starts_there =
		table && op_cfi_table_find(table, address, &entry) && entry.span.start == address;

	g_clear_pointer(&table, op_cfi_table_free);
	return starts_there ? entry.span.end - address : 0;
}

static GArray *list_stubs(const op_elf_file *file)
{
	GArray *stubs = g_array_new(false, false, sizeof(struct stub));
	GElf_Shdr header;
	Elf_Data *symbols = section_bytes(file, ".dynsym", &header);
	GElf_Sym symbol;

	for (int i = 1; gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
		struct stub stub = { .address = symbol.st_value };

		if (name && g_str_has_prefix(name, VDSO_PREFIX))
			stub.target = jump_target(file, stub.address);
		if (stub.target)
			g_array_append_val(stubs, stub);
	}
	return stubs;
}

/* A body that two functions share is neither's. */
static bool is_shared(const GArray *stubs, struct stub stub)
{
	for (unsigned i = 0; i < stubs->len; i++) {
		struct stub other = g_array_index(stubs, struct stub, i);

		if (other.target == stub.target && other.address != stub.address)
			return true;
	}
	return false;
}

op_symtab *op_elf_read_vdso_bodies(const op_elf_file *file, const op_symtab *functions)
{
	g_autoptr(GArray) stubs = NULL;
	op_symtab *bodies;
	GElf_Ehdr header;

	if (!functions || file->status.st_size > LARGEST_VDSO ||
	    !gelf_getehdr(file->elf, &header) ||
	    (header.e_machine != EM_X86_64 && header.e_machine != EM_386))
		return NULL;
	stubs = list_stubs(file);
	bodies = op_symtab_new(NULL, 0);
	for (unsigned i = 0; i < stubs->len; i++) {
		struct stub stub = g_array_index(stubs, struct stub, i);
		struct op_symbol symbol;

		if (is_shared(stubs, stub) || !op_symtab_find(functions, stub.address, &symbol))
			continue;
		symbol.address = stub.target;
		symbol.size = function_size(file, stub.target);
		op_symtab_add(bodies, &symbol, true, 0);
	}
	op_symtab_finish(bodies);
	return bodies;
}
