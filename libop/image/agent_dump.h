/* The file that libopagent writes, in host byte order.  See doc/jit.md. */
#pragma once

#include <stdint.h>

/* It is OP_DUMP_DIRECTORY/PID.dump, under /tmp. */
#define OP_DUMP_PARENT ".oprofile"
#define OP_DUMP_CHILD "jitdump"
#define OP_DUMP_DIRECTORY OP_DUMP_PARENT "/" OP_DUMP_CHILD

#define OP_DUMP_MAGIC 0x4F74496A
#define OP_DUMP_VERSION 1
#define OP_DUMP_ALIGNMENT 8
/* This and the nanoseconds are in bytes that OProfile leaves unset and ignores. */
#define OP_DUMP_HAS_NANOSECONDS 0x6F6E616E

/* The name of the BFD target follows. */
struct op_dump_header {
	uint32_t magic, version, size;
	uint32_t bfd_architecture, bfd_machine;
	uint32_t signature;
	uint64_t seconds;
};

enum op_dump_type {
	OP_DUMP_LOAD,
	OP_DUMP_UNLOAD,
	OP_DUMP_CLOSE,
	OP_DUMP_LINES,
};

struct op_dump_record {
	uint32_t type, size;
	uint64_t seconds;
};

/* The name follows, and then the code unless its pointer is 0. */
struct op_dump_load {
	struct op_dump_record record;
	uint64_t address, code;
	uint32_t size, nanoseconds;
};

struct op_dump_unload {
	struct op_dump_record record;
	uint64_t address;
};

/* Each of its lines is an unsigned long address, a uint32_t number and a file name, unaligned. */
struct op_dump_lines {
	struct op_dump_record record;
	uint64_t code;
	uint32_t count, unused;
};
