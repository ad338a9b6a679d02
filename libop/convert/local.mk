libop_libop_a_SOURCES += \
	libop/convert/address_space.c \
	libop/convert/address_space.h \
	libop/convert/code.c \
	libop/convert/code.h \
	libop/convert/converter.c \
	libop/convert/converter.h \
	libop/convert/frames.c \
	libop/convert/frames.h \
	libop/convert/itrace.h \
	libop/convert/jit.c \
	libop/convert/jit.h \
	libop/convert/jit_files.c \
	libop/convert/jit_files.h \
	libop/convert/kernel_space.c \
	libop/convert/kernel_space.h \
	libop/convert/mapped_file.c \
	libop/convert/mapped_file.h \
	libop/convert/off_cpu.c \
	libop/convert/off_cpu.h \
	libop/convert/process.c \
	libop/convert/process.h \
	libop/convert/process_view.c \
	libop/convert/process_view.h \
	libop/convert/tracker.c \
	libop/convert/tracker.h \
	libop/convert/untimed.c \
	libop/convert/untimed.h \
	libop/convert/unwind.c \
	libop/convert/unwind.h \
	libop/convert/unwind_arch.h

if ARCH_X86
libop_libop_a_SOURCES += libop/convert/unwind_x86.c
else
libop_libop_a_SOURCES += libop/convert/unwind_other.c
endif

if HAVE_IPT
libop_libop_a_SOURCES += \
	libop/convert/intel_pt.c \
	libop/convert/intel_pt.h \
	libop/convert/itrace.c \
	libop/convert/traced_code.c \
	libop/convert/traced_code.h
else
libop_libop_a_SOURCES += libop/convert/itrace_none.c
endif
