libop_libop_a_SOURCES += \
	libop/event/arch.h \
	libop/event/catalog.c \
	libop/event/catalog.h \
	libop/event/cpu_type.c \
	libop/event/cpu_type.h \
	libop/event/event.c \
	libop/event/event.h \
	libop/event/event_spec.c \
	libop/event/event_spec.h \
	libop/event/event_table.c \
	libop/event/event_table.h \
	libop/event/generic.c \
	libop/event/generic.h \
	libop/event/kernel_files.c \
	libop/event/kernel_files.h \
	libop/event/lookup.c \
	libop/event/lookup.h \
	libop/event/pmu.c \
	libop/event/pmu.h \
	libop/event/pmu_intel_pt.c \
	libop/event/pmu_terms.c \
	libop/event/pmu_terms.h \
	libop/event/resolver.c \
	libop/event/tracepoint.c \
	libop/event/tracepoint.h \
	libop/event/unit_mask.c

if ARCH_X86
libop_libop_a_SOURCES += libop/event/arch_x86.c
else
libop_libop_a_SOURCES += libop/event/arch_other.c
endif
