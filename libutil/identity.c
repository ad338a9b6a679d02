#include "libutil/identity.h"

#include <string.h>

struct op_build_id op_build_id_make(const void *bytes, size_t size)
{
	struct op_build_id id = { 0 };

	if (bytes && size <= OP_BUILD_ID_MAX) {
		id.size = size;
		memcpy(id.bytes, bytes, size);
	}
	return id;
}

bool op_build_id_equal(const struct op_build_id *a, const struct op_build_id *b)
{
	return !a->size == !b->size && !memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

char *op_build_id_text(const struct op_build_id *id)
{
	GString *text = g_string_new(NULL);

	for (unsigned i = 0; i < id->size; i++)
		g_string_append_printf(text, "%02x", id->bytes[i]);
	return g_string_free(text, false);
}

bool op_identity_matches(const struct op_identity *wanted, const struct op_identity *file)
{
	if (wanted->build_id.size)
		return op_build_id_equal(&wanted->build_id, &file->build_id);
	/* Archives keep only whole seconds. */
	return wanted->size == file->size && wanted->mtime == file->mtime &&
	       (wanted->mtime_fraction == file->mtime_fraction || !file->mtime_fraction);
}
