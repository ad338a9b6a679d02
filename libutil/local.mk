libutil_libutil_a_SOURCES = \
	libutil/cli.c \
	libutil/cli.h \
	libutil/clock.h \
	libutil/cursor.h \
	libutil/encode.h \
	libutil/error.c \
	libutil/error.h \
	libutil/file.c \
	libutil/file.h \
	libutil/identity.c \
	libutil/identity.h \
	libutil/json.c \
	libutil/json.h \
	libutil/nearest.c \
	libutil/nearest.h \
	libutil/places.c \
	libutil/places.h \
	libutil/progress.c \
	libutil/progress.h \
	libutil/protobuf.h \
	libutil/sort.c \
	libutil/sort.h \
	libutil/table.c \
	libutil/table.h \
	libutil/text.c \
	libutil/text.h
