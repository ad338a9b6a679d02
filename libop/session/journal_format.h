/* What the reader and the writer of the journal share. */
#pragma once

#include <stdint.h>

#define OP_JOURNAL_MAGIC "REPROFJ\n"
#define OP_JOURNAL_VERSION 1

/* Both headers are little-endian. */
struct op_journal_header {
	char magic[8];
	uint32_t version;
};

struct op_chunk_header {
	uint32_t size;
	uint32_t inverse_size; /* tells a damaged size from a chunk that was cut short */
	uint32_t checksum;
};

/* The first number of each entry in a chunk. */
enum op_journal_tag {
	OP_TAG_RUN = 1,
	OP_TAG_EVENT,
	OP_TAG_IMAGE,
	OP_TAG_IMAGE_STATE,
	OP_TAG_SYMBOL,
	OP_TAG_SITE,
	OP_TAG_SITE_NAME,
	OP_TAG_STACK,
	OP_TAG_TASK,
	OP_TAG_CONTEXT,
	OP_TAG_COUNT,
	OP_TAG_ARC,
	OP_TAG_CLOSE,
	OP_TAG_BODY,
};

enum {
	OP_RUN_SEPARATE_THREAD = 1,
	OP_RUN_SEPARATE_CPU = 2,
	OP_RUN_FINISHED = 4,
	OP_RUN_MISSED_CPUS = 8,
};
