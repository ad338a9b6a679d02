/* Machine code as text, from libopcodes.  Use it from one thread at a time. */
#pragma once

#include "libop/image/demangle.h"
#include "libop/image/image.h"

struct op_disassembly_style {
	char *options; /* as for objdump -M, or NULL */
	enum op_demangling demangling;
};

struct op_code_section {
	const char *name;
	uint64_t start, end;
};

struct op_instruction {
	const char *text; /* lasts until the next call */
	const unsigned char *bytes;
	unsigned size; /* never 0 */
};

typedef struct op_disassembler op_disassembler;

/* Whether libopcodes lists @option as one that -M takes. */
bool op_disassembler_knows(const char *option);

/* @image must have a file.  It and @style must outlive the result. */
op_disassembler *op_disassembler_new(op_image *image, const struct op_disassembly_style *style,
				     GError **error);
void op_disassembler_free(op_disassembler *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_disassembler, op_disassembler_free)

/* Such as "elf64-x86-64". */
const char *op_disassembler_format(const op_disassembler *code);
unsigned op_disassembler_address_bits(const op_disassembler *code);

/* Moves to the section that holds @address.  False if the file has no code there. */
bool op_disassembler_enter(op_disassembler *code, uint64_t address,
			   struct op_code_section *section);

/* @address must lie in the section that was last entered. */
struct op_instruction op_disassemble(op_disassembler *code, uint64_t address);

/* Such as "<main+0x1c>", or "" if it lies in no section.  It lasts until the next call. */
const char *op_disassembler_label(op_disassembler *code, uint64_t address);
