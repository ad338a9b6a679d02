/* Files by build id, from DEBUGINFOD_URLS.  A handle is for one thread at a time. */
#pragma once

#include "libop/image/elf_file.h"

enum op_download {
	OP_DOWNLOAD_DEBUG_FILE,
	OP_DOWNLOAD_BINARY,
	OP_DOWNLOADS,
};

typedef struct op_debuginfod op_debuginfod;

/* NULL unless the variable is set.  What goes wrong later is added to @warnings, once. */
op_debuginfod *op_debuginfod_new(GPtrArray *warnings);
void op_debuginfod_free(op_debuginfod *servers);

/* NULL if there are no @servers, or they have no file with that very id. */
op_elf_file *op_debuginfod_fetch(op_debuginfod *servers, enum op_download what,
				 const struct op_build_id *id);
