libop_libop_a_SOURCES += \
	libop/image/debug_file.c \
	libop/image/demangle.c \
	libop/image/demangle.h \
	libop/image/elf_file.c \
	libop/image/elf_file.h \
	libop/image/elf_symbols.c \
	libop/image/image.c \
	libop/image/image.h \
	libop/image/kernel.c \
	libop/image/kernel.h \
	libop/image/lines.c \
	libop/image/lines.h \
	libop/image/plt.c \
	libop/image/symtab.c \
	libop/image/symtab.h
