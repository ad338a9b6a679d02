# Only scripts/fuzz builds these, with clang.
EXTRA_PROGRAMS = testsuite/fuzzer
EXTRA_LIBRARIES = testsuite/libopreport.a testsuite/libopscript.a
EXTRA_DIST += testsuite/fuzz/seeds testsuite/fuzz/trace-seeds
CLEANFILES += testsuite/fuzzer $(EXTRA_LIBRARIES)

rename_main = $(AM_CPPFLAGS) -include testsuite/fuzz/fuzz.h -Dmain
testsuite_libopreport_a_CPPFLAGS = $(rename_main)=opreport_main
testsuite_libopreport_a_SOURCES = $(bin_opreport_SOURCES)
testsuite_libopscript_a_CPPFLAGS = $(rename_main)=opscript_main
testsuite_libopscript_a_SOURCES = $(bin_opscript_SOURCES)

testsuite_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=op_read_file
testsuite_fuzzer_LDADD = $(EXTRA_LIBRARIES) $(testsuite_unit_tests_LDADD)
testsuite_fuzzer_SOURCES = \
	pe_profiling/operf/dir_pattern.c \
	reporting/opannotate/objdump_params.c \
	testsuite/fuzz/events.c \
	testsuite/fuzz/fuzz.c \
	testsuite/fuzz/fuzz.h \
	testsuite/fuzz/generated.c \
	testsuite/fuzz/jit.c \
	testsuite/fuzz/journal.c \
	testsuite/fuzz/kernel.c \
	testsuite/fuzz/lines.c \
	testsuite/fuzz/recording.c \
	testsuite/fuzz/samples.c \
	testsuite/fuzz/script.c \
	testsuite/fuzz/text.c \
	testsuite/fuzz/trace.c \
	testsuite/fuzz/unwinder.c \
	testsuite/fuzz/vendor.c
