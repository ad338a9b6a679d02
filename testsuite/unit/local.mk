testsuite_unit_tests_SOURCES = \
	testsuite/unit/attaching.c \
	testsuite/unit/cfi.c \
	testsuite/unit/clock.c \
	testsuite/unit/cxx_names.c \
	testsuite/unit/event_spec.c \
	testsuite/unit/event_tables.c \
	testsuite/unit/fleeting.c \
	testsuite/unit/jit.c \
	testsuite/unit/kernel_parts.c \
	testsuite/unit/line_program.c \
	testsuite/unit/main.c \
	testsuite/unit/perf_file.c \
	testsuite/unit/perf_file.h \
	testsuite/unit/overlap.c \
	testsuite/unit/recording.c \
	testsuite/unit/resync.c \
	testsuite/unit/ring.c \
	testsuite/unit/sample_fields.c \
	testsuite/unit/stack_tops.c \
	testsuite/unit/storage.c \
	testsuite/unit/symtab.c \
	testsuite/unit/unit.h \
	testsuite/unit/unwind.c \
	testsuite/unit/util.c

if HAVE_IPT
testsuite_unit_tests_SOURCES += testsuite/unit/intel_pt.c
endif
