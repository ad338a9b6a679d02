/* How BFD names this architecture, which OProfile's converter wants to find in a dump. */
#pragma once

#include <bfd.h>

#if defined(__x86_64__)
#define TARGET_NAME "elf64-x86-64"
#define TARGET_ARCHITECTURE bfd_arch_i386
#define TARGET_MACHINE bfd_mach_x86_64
#elif defined(__i386__)
#define TARGET_NAME "elf32-i386"
#define TARGET_ARCHITECTURE bfd_arch_i386
#define TARGET_MACHINE bfd_mach_i386_i386
#else
#define TARGET_NAME (sizeof(long) == 4 ? "elf32-little" : "elf64-little")
#define TARGET_ARCHITECTURE bfd_arch_unknown
#define TARGET_MACHINE 0
#endif
