/* Generated code as an ELF object whose sections lie at run-time addresses: a PID.jo file. */
#pragma once

#include "libop/image/symtab.h"
#include "libutil/cursor.h"

struct op_jit_function {
	uint64_t address, size;
	const char *name;
	struct op_cursor body; /* see jit_body.h; it can be empty */
	uint64_t weight;       /* of functions that overlap, the heavier is kept */
};

/* The object for this host that holds @functions, which it sorts and thins out. */
GString *op_jit_object_encode(GArray *functions);
