/* Chooses the kernel and vdso that may name a recording's samples: its own, and no others. */
#pragma once

#include "libop/convert/code.h"
#include "libop/record/recording.h"

typedef struct op_recorded_code {
	struct op_code_sources sources;
	/* Those of the sources that the user gave, and that the running kernel does not confirm. */
	const op_image *unproven_vdsos[OP_ABIS];
	/* The running kernel takes as long to list its symbols as most recordings take to read. */
	GThread *kernel_loader, *cache_saver;
	int kernel_is_loaded; /* atomic */
	char *first_symbol;   /* where the loader takes the text to start */
} op_recorded_code;

/* Fills in the sources.  @kallsyms and @vdsos are files that the user vouches for, or NULL. */
bool op_recorded_code_find(op_recorded_code *code, const op_recording *recording,
			   const char *kallsyms, char *const *vdsos, GError **error);

/* The vdso that names @image on the user's word alone, or NULL. */
const op_image *op_recorded_code_trusted_vdso(const op_recorded_code *code,
					      const op_recording *recording,
					      const struct op_session_image *image);

/* Until this is called, the sources may lack a kernel that is on its way. */
void op_recorded_code_wait(op_recorded_code *code);

/* Whether that would take time. */
bool op_recorded_code_is_pending(const op_recorded_code *code);

/* Waits, and names the kernel's sites in @session, from @first_site on. */
void op_recorded_code_name_kernel(op_recorded_code *code, op_session *session, uint32_t first_site);

void op_recorded_code_clear(op_recorded_code *code);
