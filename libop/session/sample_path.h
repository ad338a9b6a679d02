/* The path of a sample file, which says what its counts are of. */
#pragma once

#include "libop/session/session.h"

struct op_sample_path {
	/* Only their kind, path and anonymous range count.  callee.path is NULL in a flat file. */
	struct op_session_image app, image, callee;
	const char *event;
	uint64_t count;
	uint32_t unit_mask, tgid, tid, cpu;
};

/* Relative to the session.  What OProfile's grammar cannot hold gets a stand-in. */
char *op_sample_path_format(const struct op_sample_path *path);

/* False if @text is not such a path.  The strings of @path are interned in @session. */
bool op_sample_path_parse(const char *text, op_session *session, struct op_sample_path *path);
