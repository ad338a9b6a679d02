/* The code that comes with the running kernel, for naming samples in it. */
#pragma once

#include "libop/image/image.h"

typedef struct op_host_code {
	op_image *kernel, *vdso; /* NULL if they cannot be had */
	char *kernel_path;
	uint64_t kernel_start, kernel_size;
} op_host_code;

/* Takes the kernel's symbols from @vmlinux, which must be the running build. */
bool op_host_code_use_vmlinux(op_host_code *code, const char *vmlinux, GError **error);

/* Finds what is still missing.  The kernel stays NULL unless @with_kernel, or if it is hidden. */
void op_host_code_load(op_host_code *code, bool with_kernel);

void op_host_code_clear(op_host_code *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_host_code, op_host_code_clear)
