/*
 * What the fuzz targets share.  They are one program, and $FUZZ_TARGET chooses among them.  Each
 * runs in a directory of its own, which scripts/fuzz makes.
 */
#pragma once

#include "libop/image/image.h"
#include "libutil/cursor.h"

/* Stands for "/", so that no path in an input leads to a file of this host. */
#define FUZZ_ROOT "../root"
#define FUZZ_SESSION "oprofile_data/samples/current"
/* Stands for the user's data directory. */
#define FUZZ_DATA "data"

typedef void fuzz_target(struct op_cursor input);
fuzz_target fuzz_recording, fuzz_journal, fuzz_samples, fuzz_events, fuzz_jit, fuzz_unwinder,
	fuzz_lines, fuzz_trace, fuzz_script, fuzz_generated, fuzz_kernel, fuzz_vendor, fuzz_text;

/* All that is left of @input. */
static inline const void *fuzz_rest(struct op_cursor input)
{
	return input.data + input.pos;
}

/* Makes the file at @path, and its parents, from all that is left of @input. */
void fuzz_write(const char *path, struct op_cursor input);

/* Likewise from the next string of @input. */
void fuzz_write_text(const char *path, struct op_cursor *input);

/* All that is left of @input as a binary; NULL if it is not ELF. */
op_image *fuzz_image(struct op_cursor input);

/* Runs opreport on FUZZ_SESSION, in the view or format that @choice picks. */
void fuzz_report(uint8_t choice);

/* The programs' own main(), compiled under these names. */
int opreport_main(int argc, const char **argv);
int opscript_main(int argc, const char **argv);

/* libFuzzer calls these. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
