libop_libop_a_SOURCES += \
	libop/event/arch.h \
	libop/event/catalog.c \
	libop/event/catalog.h \
	libop/event/catalog_find.c \
	libop/event/catalog_list.c \
	libop/event/catalog_private.h \
	libop/event/cpu_model.c \
	libop/event/cpu_model.h \
	libop/event/cpu_models.c \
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
	libop/event/import.c \
	libop/event/import.h \
	libop/event/imported.c \
	libop/event/imported.h \
	libop/event/kernel_files.c \
	libop/event/kernel_files.h \
	libop/event/lookup.c \
	libop/event/lookup.h \
	libop/event/mapfile.c \
	libop/event/mapfile.h \
	libop/event/pmu.c \
	libop/event/pmu.h \
	libop/event/pmu_intel.c \
	libop/event/pmu_terms.c \
	libop/event/pmu_terms.h \
	libop/event/resolver.c \
	libop/event/resolver.h \
	libop/event/table_builder.c \
	libop/event/table_builder.h \
	libop/event/table_read.c \
	libop/event/table_read.h \
	libop/event/table_write.c \
	libop/event/table_write.h \
	libop/event/tracefs.c \
	libop/event/tracefs.h \
	libop/event/unit_mask.c \
	libop/event/unit_mask.h \
	libop/event/vendor_json.c \
	libop/event/vendor_json.h \
	libop/event/x86_config.h

if ARCH_X86
libop_libop_a_SOURCES += libop/event/arch_x86.c
else
libop_libop_a_SOURCES += libop/event/arch_other.c
endif
