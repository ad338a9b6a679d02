libop_libop_a_SOURCES += \
	libop/image/debug_file.c \
	libop/image/demangle.c \
	libop/image/demangle.h \
	libop/image/dwarf_file.c \
	libop/image/dwarf_file.h \
	libop/image/elf_file.c \
	libop/image/elf_file.h \
	libop/image/elf_symbols.c \
	libop/image/image.c \
	libop/image/image.h \
	libop/image/inlines.c \
	libop/image/inlines.h \
	libop/image/kernel.c \
	libop/image/kernel.h \
	libop/image/line_files.c \
	libop/image/line_files.h \
	libop/image/line_program.c \
	libop/image/line_program.h \
	libop/image/lines.c \
	libop/image/lines.h \
	libop/image/plt.c \
	libop/image/spans.h \
	libop/image/symtab.c \
	libop/image/symtab.h
