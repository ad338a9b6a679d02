libop_libop_a_SOURCES += \
	libop/profile/binaries.c \
	libop/profile/binaries.h \
	libop/profile/call_tree.c \
	libop/profile/call_tree.h \
	libop/profile/calls.c \
	libop/profile/calls.h \
	libop/profile/classes.c \
	libop/profile/functions.c \
	libop/profile/image_rows.c \
	libop/profile/image_rows.h \
	libop/profile/private.h \
	libop/profile/profile.c \
	libop/profile/profile.h \
	libop/profile/select.c \
	libop/profile/sessions.c \
	libop/profile/sessions.h \
	libop/profile/sort_order.c \
	libop/profile/source_files.c \
	libop/profile/source_files.h \
	libop/profile/spec.c \
	libop/profile/spec.h \
	libop/profile/symbol_rows.c \
	libop/profile/symbol_rows.h \
	libop/profile/tally.c \
	libop/profile/tally.h
