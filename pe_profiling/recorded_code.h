/* Chooses the kernel and vdso that may name a recording's samples: its own, and no others. */
#pragma once

#include "libop/convert/code.h"
#include "libop/record/recording.h"

/* Fills in @sources.  @kallsyms and @vdsos are files that the user vouches for, or NULL. */
bool op_recorded_code_find(struct op_code_sources *sources, const op_recording *recording,
			   const char *kallsyms, char *const *vdsos, GError **error);

/* Frees the images that were found. */
void op_recorded_code_clear(struct op_code_sources *sources);
