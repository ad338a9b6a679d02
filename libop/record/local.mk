libop_libop_a_SOURCES += \
	libop/record/decode.c \
	libop/record/encode.c \
	libop/record/layout.c \
	libop/record/layout.h \
	libop/record/opfile.h \
	libop/record/opfile_format.h \
	libop/record/opfile_read.c \
	libop/record/opfile_write.c \
	libop/record/record.h
