libop_libop_a_SOURCES += \
	libop/session/foreign_file.c \
	libop/session/foreign_file.h \
	libop/session/jit_code.c \
	libop/session/jit_code.h \
	libop/session/journal.h \
	libop/session/journal_format.h \
	libop/session/journal_read.c \
	libop/session/journal_write.c \
	libop/session/load.c \
	libop/session/load.h \
	libop/session/merge.c \
	libop/session/merge.h \
	libop/session/old_directories.c \
	libop/session/old_directories.h \
	libop/session/sample_file.c \
	libop/session/sample_file.h \
	libop/session/sample_path.c \
	libop/session/sample_path.h \
	libop/session/sample_tree.h \
	libop/session/sample_tree_read.c \
	libop/session/sample_tree_write.c \
	libop/session/session.c \
	libop/session/session.h \
	libop/session/statistics.c \
	libop/session/statistics.h \
	libop/session/store.c \
	libop/session/store.h
