#include "libop/session/foreign_file.h"

#include "libop/session/sample_file.h"
#include "libutil/cursor.h"
#include "libutil/error.h"
#include "libutil/text.h"

/* No size or offset in a header or node comes near it. */
#define LARGEST_VALUE 4096

struct op_foreign_abi {
	GHashTable *values; /* name -> number */
	bool is_native;
};

struct reader {
	const op_foreign_abi *abi;
	struct op_cursor cur;
};

/* False if a line is neither blank nor a name and a number. */
static bool parse_lines(char *const *lines, GHashTable *values)
{
	for (; *lines; lines++) {
		g_autofree char *name = g_strstrip(g_ascii_strdown(*lines, -1));
		char *number = name + strcspn(name, " \t");
		uint64_t value;

		if (!*name)
			continue;
		if (*number)
			*number++ = '\0';
		if (!op_parse_u64(g_strchug(number), 10, &value) || value > LARGEST_VALUE)
			return false;
		g_hash_table_insert(values, g_steal_pointer(&name), GUINT_TO_POINTER(value));
	}
	return true;
}

static GHashTable *new_values(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* It must have every line that ours has. */
static bool compare_with_native(op_foreign_abi *abi, const char *path, GError **error)
{
	g_autofree char *text = op_sample_file_abi();
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	g_autoptr(GHashTable) native = new_values();
	GHashTableIter iterator;
	void *name, *ours, *theirs;

	parse_lines(lines, native);
	abi->is_native = true;
	for (g_hash_table_iter_init(&iterator, native);
	     g_hash_table_iter_next(&iterator, &name, &ours);) {
		if (!g_hash_table_lookup_extended(abi->values, name, NULL, &theirs))
			return op_fail(error, OP_ERROR_CORRUPT,
				       "the abi file %s has no line for %s", path, (char *)name);
		abi->is_native &= ours == theirs;
	}
	return true;
}

op_foreign_abi *op_foreign_abi_read(const char *path, GError **error)
{
	g_auto(GStrv) lines = op_read_lines(path, error);
	g_autoptr(op_foreign_abi) abi = g_new(op_foreign_abi, 1);

	abi->values = new_values();
	if (!lines)
		g_prefix_error(error, "cannot open abi file %s\n", path);
	else if (!parse_lines(lines, abi->values))
		op_set_error(error, OP_ERROR_CORRUPT,
			     "%s is not an abi file; give the one beside the samples directory",
			     path);
	else if (compare_with_native(abi, path, error))
		return g_steal_pointer(&abi);
	return NULL;
}

void op_foreign_abi_free(op_foreign_abi *abi)
{
	g_hash_table_unref(abi->values);
	g_free(abi);
}

bool op_foreign_abi_is_native(const op_foreign_abi *abi)
{
	return abi->is_native;
}

static uint64_t value_of(const struct reader *reader, const char *name)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(reader->abi->values, name));
}

/* The number in the structure at @base whose offset and size have these names. */
static uint64_t field(struct reader *reader, uint64_t base, const char *offset, const char *size)
{
	op_cursor_seek(&reader->cur, base + value_of(reader, offset));
	switch (value_of(reader, size)) {
	case sizeof(uint32_t):
		return op_cursor_u32(&reader->cur);
	case sizeof(uint64_t):
		return op_cursor_u64(&reader->cur);
	default:
		reader->cur.overrun = true;
		return 0;
	}
}

static struct op_sample_header read_header(struct reader *reader)
{
#define HEADER(name, type) field(reader, 0, "offsetof_header_" name, "sizeof_" type)
	/* The speed is left out, since an abi file does not say what a double is. */
	struct op_sample_header header = { .version = HEADER("version", "u32") };

	header.cpu_type = HEADER("cpu_type", "u32");
	header.event = HEADER("ctr_event", "u32");
	header.unit_mask = HEADER("ctr_um", "u32");
	header.count = HEADER("ctr_count", "u32");
	header.is_kernel = HEADER("is_kernel", "u32");
	header.mtime = HEADER("mtime", "u64");
	header.callee_is_kernel = HEADER("cg_to_is_kernel", "u32");
	header.anon_start = HEADER("anon_start", "u64");
	header.callee_anon_start = HEADER("cg_to_anon_start", "u64");
#undef HEADER
	op_cursor_seek(&reader->cur, value_of(reader, "offsetof_header_magic"));
	op_cursor_copy(&reader->cur, header.magic, sizeof(header.magic));
	return header;
}

static bool read_nodes(struct reader *reader, GArray *entries)
{
	uint64_t table = value_of(reader, "sizeof_struct_opd_header");
	uint64_t nodes = table + value_of(reader, "sizeof_odb_descr_t");
	uint64_t node_size = value_of(reader, "sizeof_odb_node_t");
	uint64_t slot_size = node_size + value_of(reader, "sizeof_odb_index_t");
	uint64_t slots = field(reader, table, "offsetof_descr_size", "sizeof_odb_node_nr_t");
	uint64_t used = field(reader, table, "offsetof_descr_current_size", "sizeof_odb_node_nr_t");

	if (!node_size || reader->cur.size < nodes ||
	    (reader->cur.size - nodes) / slot_size != slots || used > slots)
		return false;
	for (uint64_t i = 1; i < used; i++) {
		uint64_t node = nodes + i * node_size;
		struct op_sample_entry entry;

		entry.key = field(reader, node, "offsetof_node_key", "sizeof_odb_key_t");
		entry.samples = field(reader, node, "offsetof_node_value", "sizeof_odb_value_t");
		if (entry.samples > UINT32_MAX)
			return false;
		g_array_append_val(entries, entry);
	}
	return !reader->cur.overrun;
}

GString *op_foreign_file_convert(const op_foreign_abi *abi, const void *bytes, size_t size,
				 GError **error)
{
	g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct op_sample_entry));
	struct reader reader = { abi, op_cursor_over(bytes, size, false) };
	struct op_sample_header header;

	reader.cur.swap = !!value_of(&reader, "little_endian") != (G_BYTE_ORDER == G_LITTLE_ENDIAN);
	header = read_header(&reader);
	if (memcmp(header.magic, OP_SAMPLE_MAGIC, sizeof(header.magic)) != 0)
		op_set_error(error, OP_ERROR_CORRUPT, "it is not a sample file");
	else if (header.version != OP_SAMPLE_VERSION)
		op_set_error(
			error, OP_ERROR_CORRUPT,
			"it is of another version, or the abi file is not that of its machine");
	else if (!read_nodes(&reader, entries))
		op_set_error(error, OP_ERROR_CORRUPT,
			     "it is cut short, or the abi file is not that of its machine");
	else
		return op_sample_file_encode(header, (const void *)entries->data, entries->len);
	return NULL;
}
