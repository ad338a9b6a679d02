/* The instructions of one image, with their samples, laid out as objdump does. */
#pragma once

#include "libop/profile/symbol_rows.h"
#include "reporting/opannotate/opannotate_options.h"

/* @rows have details, are all of @image, and are in the order in which to list a few. */
void op_write_assembly(FILE *out, const opannotate_options *options, op_profile *profile,
		       op_disassembler *code, struct op_symbol_row *rows, unsigned count);
