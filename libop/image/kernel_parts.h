/* Kernel code outside the core: modules, and what the kernel generates, such as BPF programs. */
#pragma once

#include "libop/image/image.h"

struct op_kernel_part {
	uint64_t start, size;
	char *name;
	op_image *image; /* its keys count from the start */
};

/* One function that the kernel generated. */
struct op_kernel_part op_kernel_function(const char *name, uint64_t start, uint64_t size);

/* The symbols of a module in the list @kallsyms; NULL unless that has it at the same @start. */
op_image *op_module_image(const char *kallsyms, const char *name, uint64_t start, uint64_t size);

/* Where the modules are, without images; otherwise like the next. */
GArray *op_kernel_modules(const char *root);

/*
 * Those of the running kernel, by address, as far as this user may see them.  This takes some 50
 * ms. Whoever takes an image leaves NULL.  @root is where /proc and /sys are.
 */
GArray *op_kernel_parts(const char *root);
