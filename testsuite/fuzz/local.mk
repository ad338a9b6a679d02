# Only scripts/fuzz builds this, with clang.
EXTRA_PROGRAMS = testsuite/fuzzer
EXTRA_DIST += testsuite/fuzz/seeds
CLEANFILES += testsuite/fuzzer
testsuite_fuzzer_CPPFLAGS = $(AM_CPPFLAGS) -Dmain=opreport_main -include testsuite/fuzz/fuzz.h
testsuite_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
testsuite_fuzzer_LDADD = pe_profiling/libintake.a $(bin_opreport_LDADD)
testsuite_fuzzer_SOURCES = \
	$(bin_opreport_SOURCES) \
	testsuite/fuzz/events.c \
	testsuite/fuzz/fuzz.c \
	testsuite/fuzz/fuzz.h \
	testsuite/fuzz/jit.c \
	testsuite/fuzz/journal.c \
	testsuite/fuzz/lines.c \
	testsuite/fuzz/recording.c \
	testsuite/fuzz/samples.c \
	testsuite/fuzz/unwinder.c
