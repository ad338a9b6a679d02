/* The code that the kernel maps into each process. */
#pragma once

#include "libop/image/image.h"

/* The vdso that processes of our own word size have; NULL if there is none. */
op_image *op_vdso_image(void);

/* The one that the living process @pid has at @start; NULL if that cannot be read. */
op_image *op_process_vdso_image(uint32_t pid, uint64_t start, uint64_t size);
