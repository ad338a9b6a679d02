/* What the reader and the writer of operf.data share. */
#pragma once

#include <stdint.h>

struct op_file_section {
	uint64_t size, offset;
};

struct op_file_header {
	char magic[8];
	uint64_t size;
	uint64_t attr_size; /* of a perf_event_attr and the size and offset of its ids */
	struct op_file_section attrs;
	struct op_file_section data; /* its size is that of the whole file */
};

/* Records of our own, which come before all others. */
enum {
	OP_RECORD_INFO = 0x4f500001,
	OP_RECORD_EVENT_NAME,
	OP_RECORD_EVENT_FORMAT, /* a long text takes several */
};
