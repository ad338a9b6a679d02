/* The options of objdump that people give to opannotate. */
#pragma once

#include "libop/image/disassembler.h"

typedef struct op_objdump_params {
	char *words; /* as given, each followed by a space; NULL if there are none */
	struct op_disassembly_style style;
	int source, line_numbers, raw_bytes;
} op_objdump_params;

/* @list may be NULL.  Each word that has no effect here is named in a line of @warnings. */
void op_objdump_params_parse(op_objdump_params *params, const char *list, GPtrArray *warnings);
void op_objdump_params_clear(op_objdump_params *params);
