libop_libop_a_SOURCES += \
	libop/record/decode.c \
	libop/record/encode.c \
	libop/record/input.c \
	libop/record/input.h \
	libop/record/layout.c \
	libop/record/layout.h \
	libop/record/opfile.h \
	libop/record/opfile_format.h \
	libop/record/opfile_read.c \
	libop/record/opfile_write.c \
	libop/record/order.c \
	libop/record/order.h \
	libop/record/perf_features.c \
	libop/record/perf_header.c \
	libop/record/perf_private.h \
	libop/record/perf_read.c \
	libop/record/perf_tracing.c \
	libop/record/perf_translate.c \
	libop/record/record.h \
	libop/record/recording.c \
	libop/record/recording.h \
	libop/record/traces.c \
	libop/record/traces.h \
	libop/record/type_names.c
