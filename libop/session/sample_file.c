#include "libop/session/sample_file.h"

#include "libutil/cursor.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define SMALLEST_TABLE 128

struct description {
	uint32_t size, used; /* node 0 is never filled, but counts as used */
	uint32_t reserved[6];
};

struct node {
	uint64_t key;
	uint32_t value, next;
};

#define NODES_OFFSET (sizeof(struct op_sample_header) + sizeof(struct description))
#define SLOT_SIZE (sizeof(struct node) + sizeof(uint32_t))

static uint32_t bucket_of(uint64_t key, uint32_t size)
{
	uint32_t folded = key ^ key >> 32;

	return (folded ^ folded >> 8) & (size - 1);
}

GString *op_sample_file_encode(struct op_sample_header header,
			       const struct op_sample_entry *entries, size_t count)
{
	struct description table = { .size = SMALLEST_TABLE, .used = 1 };
	GString *out = g_string_new(NULL);
	uint64_t needed = 1;
	struct node *nodes;
	uint32_t *buckets;

	for (size_t i = 0; i < count; i++)
		needed += entries[i].samples / UINT32_MAX + (entries[i].samples % UINT32_MAX != 0);
	while (table.size < needed)
		table.size *= 2;
	g_string_set_size(out, NODES_OFFSET + table.size * SLOT_SIZE);
	memset(out->str, 0, out->len);
	nodes = (struct node *)(out->str + NODES_OFFSET);
	buckets = (uint32_t *)(nodes + table.size);
	for (size_t i = 0; i < count; i++) {
		uint32_t *bucket = &buckets[bucket_of(entries[i].key, table.size)];

		for (uint64_t left = entries[i].samples; left; left -= nodes[*bucket].value) {
			nodes[table.used] =
				(struct node){ entries[i].key, MIN(left, UINT32_MAX), *bucket };
			*bucket = table.used++;
		}
	}
	memcpy(header.magic, OP_SAMPLE_MAGIC, sizeof(header.magic));
	header.version = OP_SAMPLE_VERSION;
	memcpy(out->str, &header, sizeof(header));
	memcpy(out->str + sizeof(header), &table, sizeof(table));
	return out;
}

static const char *find_fault(const struct op_sample_header *header,
			      const struct description *table, size_t size)
{
	if (size < NODES_OFFSET ||
	    memcmp(header->magic, OP_SAMPLE_MAGIC, sizeof(header->magic)) != 0)
		return "it is not a sample file";
	if (header->version != OP_SAMPLE_VERSION)
		return "it is of another version or byte order; opimport converts the byte order";
	if ((size - NODES_OFFSET) / SLOT_SIZE != table->size || table->used > table->size)
		return "its length does not fit its table";
	return NULL;
}

GArray *op_sample_file_decode(const void *bytes, size_t size, struct op_sample_header *header,
			      GError **error)
{
	struct op_cursor cur = op_cursor_over(bytes, size, false);
	struct description table = { 0 };
	const char *fault;
	GArray *entries;

	op_cursor_copy(&cur, header, sizeof(*header));
	op_cursor_copy(&cur, &table, sizeof(table));
	fault = find_fault(header, &table, size);
	if (fault) {
		op_set_error(error, OP_ERROR_CORRUPT, "%s", fault);
		return NULL;
	}
	entries = g_array_sized_new(false, false, sizeof(struct op_sample_entry), table.used);
	op_cursor_take(&cur, sizeof(struct node));
	for (uint32_t i = 1; i < table.used; i++) {
		struct node node = { 0 };
		struct op_sample_entry entry;

		op_cursor_copy(&cur, &node, sizeof(node));
		/* A crash of the machine leaves blocks of zeros; no writer leaves such a node. */
		if (!node.key && !node.value && !node.next) {
			op_set_error(error, OP_ERROR_CORRUPT, "a part of its table is blank");
			g_array_unref(entries);
			return NULL;
		}
		entry = (struct op_sample_entry){ node.key, node.value };
		g_array_append_val(entries, entry);
	}
	return entries;
}

GArray *op_sample_file_read(int dir, const char *name, struct op_sample_header *header,
			    GError **error)
{
	g_autoptr(GString) bytes = op_read_file(dir, name, error);

	return bytes ? op_sample_file_decode(bytes->str, bytes->len, header, error) : NULL;
}

uint64_t op_sample_entries_total(const struct op_sample_entry *entries, size_t count)
{
	uint64_t total = 0;

	for (size_t i = 0; i < count; i++)
		total += entries[i].samples;
	return total;
}

char *op_sample_file_abi(void)
{
#define IN_HEADER(name, member)                                                    \
	{                                                                          \
		"offsetof_header_" name, offsetof(struct op_sample_header, member) \
	}
	static const struct {
		const char *name;
		size_t value;
	} lines[] = {
		{ "sizeof_double", sizeof(double) },
		{ "sizeof_u64", sizeof(uint64_t) },
		{ "sizeof_u8", sizeof(uint8_t) },
		{ "sizeof_u32", sizeof(uint32_t) },
		{ "sizeof_int", sizeof(int) },
		{ "sizeof_unsigned_int", sizeof(unsigned) },
		{ "sizeof_odb_key_t", sizeof(uint64_t) },
		{ "sizeof_odb_index_t", sizeof(uint32_t) },
		{ "sizeof_odb_value_t", sizeof(uint32_t) },
		{ "sizeof_odb_node_nr_t", sizeof(uint32_t) },
		{ "sizeof_odb_descr_t", sizeof(struct description) },
		{ "sizeof_odb_node_t", sizeof(struct node) },
		{ "sizeof_struct_opd_header", sizeof(struct op_sample_header) },
		{ "offsetof_node_key", offsetof(struct node, key) },
		{ "offsetof_node_value", offsetof(struct node, value) },
		{ "offsetof_node_next", offsetof(struct node, next) },
		{ "offsetof_descr_size", offsetof(struct description, size) },
		{ "offsetof_descr_current_size", offsetof(struct description, used) },
		IN_HEADER("magic", magic),
		IN_HEADER("version", version),
		IN_HEADER("cpu_type", cpu_type),
		IN_HEADER("ctr_event", event),
		IN_HEADER("ctr_um", unit_mask),
		IN_HEADER("ctr_count", count),
		IN_HEADER("is_kernel", is_kernel),
		IN_HEADER("cpu_speed", cpu_speed),
		IN_HEADER("mtime", mtime),
		IN_HEADER("cg_to_is_kernel", callee_is_kernel),
		IN_HEADER("anon_start", anon_start),
		IN_HEADER("cg_to_anon_start", callee_anon_start),
		{ "little_endian", G_BYTE_ORDER == G_LITTLE_ENDIAN },
	};
#undef IN_HEADER
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
		g_string_append_printf(text, "%s %zu\n", lines[i].name, lines[i].value);
	return g_string_free(text, false);
}
