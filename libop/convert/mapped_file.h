#pragma once

#include "libop/convert/code.h"

/* What a record says of a file that a process mapped. */
struct op_mapped_file {
	const char *path;
	struct op_build_id build_id;
	uint64_t device, inode, generation;
	/* Not part of its identity: the latest to map it, when and where. */
	uint64_t time, start, length;
	uint32_t pid;
	struct op_ancestors ancestors;
};

/* Opens that file and no other, wherever it can still be reached; NULL if nowhere. */
op_image *op_mapped_file_open(const struct op_mapped_file *mapped,
			      const struct op_code_sources *sources);
