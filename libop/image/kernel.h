/* The code of the running kernel. */
#pragma once

#include "libop/image/image.h"
#include "libop/image/kallsyms.h"

struct op_build_id op_kernel_build_id(void);
/* That in a file of ELF notes, as /sys has for the kernel and each module. */
struct op_build_id op_build_id_in_notes(const char *path);

/*
 * The symbols of its text, whose length goes to @size, with addresses counted from its start.
 * NULL if they are hidden.  They are cached for each build, because the kernel is slow to list
 * them.
 */
op_image *op_kernel_image(uint64_t *size);
/* The same, but the cache may be left to a thread, *@saver.  Join it before freeing the image. */
op_image *op_kernel_image_soon(uint64_t *size, GThread **saver);

/*
 * The same from a copy of some kernel's list, with addresses counted from @first_symbol or, for
 * NULL, from the start of the text.
 */
op_image *op_kallsyms_image(const char *path, const char *first_symbol, GError **error);
