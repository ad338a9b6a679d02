/* What tells one build of a file from another. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define OP_BUILD_ID_MAX 31

/* It has no padding, and unused bytes are zero, so it can be part of a table's key. */
struct op_build_id {
	uint8_t size; /* 0 if there is none */
	uint8_t bytes[OP_BUILD_ID_MAX];
};

struct op_identity {
	struct op_build_id build_id;
	uint64_t size;		/* 0 if unknown */
	int64_t mtime;		/* seconds; 0 if unknown */
	int64_t mtime_fraction; /* nanoseconds: two builds may be made within a second */
};

/* One that is too long to hold counts as none. */
struct op_build_id op_build_id_make(const void *bytes, size_t size);

/* Trailing zeros do not count, because old recordings pad short ids with them. */
bool op_build_id_equal(const struct op_build_id *a, const struct op_build_id *b);

/* Lower-case hex, which the caller frees. */
char *op_build_id_text(const struct op_build_id *id);

/* Whether @file is the build that @wanted describes: by build id, else by size and mtime. */
bool op_identity_matches(const struct op_identity *wanted, const struct op_identity *file);
