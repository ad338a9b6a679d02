/* The source lines between the instructions of an assembly listing. */
#pragma once

#include "reporting/opannotate/opannotate_options.h"

typedef struct op_interleaver op_interleaver;

/* For the code of @image.  The arguments must outlive it. */
op_interleaver *op_interleaver_new(const opannotate_options *options, op_profile *profile,
				   uint32_t image);
void op_interleaver_free(op_interleaver *interleaver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_interleaver, op_interleaver_free)

/* Forgets which lines were shown, as a new function begins. */
void op_interleaver_restart(op_interleaver *interleaver);

/* Writes what the options ask for ahead of the instruction at @address, if it begins a line. */
void op_interleave(op_interleaver *interleaver, FILE *out, uint64_t address);
