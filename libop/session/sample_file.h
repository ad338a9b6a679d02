/* One of OProfile's sample files: a header, and a hash table of counts. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* As it is on disk. */
struct op_sample_header {
	char magic[4];
	uint32_t version, cpu_type, event, unit_mask, count, is_kernel, padding;
	double cpu_speed;
	uint64_t mtime;
	uint32_t callee_is_kernel, more_padding;
	uint64_t anon_start, callee_anon_start;
};

#define OP_SAMPLE_MAGIC "DAE\n"
#define OP_SAMPLE_VERSION 0x13

struct op_sample_entry {
	uint64_t key, samples;
};

/* Fills in the magic and version.  A count beyond 32 bits takes several nodes. */
GString *op_sample_file_encode(struct op_sample_header header,
			       const struct op_sample_entry *entries, size_t count);

/* Returns the struct op_sample_entry of each node; keys may repeat. */
GArray *op_sample_file_decode(const void *bytes, size_t size, struct op_sample_header *header,
			      GError **error);
GArray *op_sample_file_read(int dir, const char *name, struct op_sample_header *header,
			    GError **error);

uint64_t op_sample_entries_total(const struct op_sample_entry *entries, size_t count);

/* The text of the `abi` file, which describes that layout. */
char *op_sample_file_abi(void);
