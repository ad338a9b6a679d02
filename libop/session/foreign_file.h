/* Sample files from a machine of another word size or byte order. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Their layout, as that machine's `abi` file gives it. */
typedef struct op_foreign_abi op_foreign_abi;

op_foreign_abi *op_foreign_abi_read(const char *path, GError **error);
void op_foreign_abi_free(op_foreign_abi *abi);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_foreign_abi, op_foreign_abi_free)

bool op_foreign_abi_is_native(const op_foreign_abi *abi);

/* The sample file in @bytes, laid out for this machine; NULL if it does not fit @abi. */
GString *op_foreign_file_convert(const op_foreign_abi *abi, const void *bytes, size_t size,
				 GError **error);
