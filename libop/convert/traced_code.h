/* The bytes of the code that a trace runs through. */
#pragma once

#include "libop/convert/tracker.h"

struct op_poke {
	uint64_t address;
	unsigned char byte;
};

typedef struct op_traced_code {
	op_tracker *tracker;
	op_elf_file *kernel; /* NULL if its code cannot be had */
	uint64_t kernel_slide;
	OP_TABLE(struct op_poke) pokes;
} op_traced_code;

/* @kcore is a copy of /proc/kcore, a vmlinux whose text ran at @text_start, or NULL. */
bool op_traced_code_init(op_traced_code *code, const char *kcore, uint64_t text_start,
			 GError **error);
void op_traced_code_clear(op_traced_code *code);

/* Takes in the body of a TEXT_POKE record, in which the kernel rewrites itself. */
void op_traced_code_poke(op_traced_code *code, struct op_cursor body);

/* Copies up to @size bytes, and returns how many.  No @process means the kernel. */
size_t op_traced_code_read(op_traced_code *code, struct op_process *process, uint64_t address,
			   unsigned char *out, size_t size);
