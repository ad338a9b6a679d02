testsuite_unit_tests_SOURCES += testsuite/unit/line_program.c
testsuite_unit_tests_SOURCES += testsuite/unit/storage.c testsuite/unit/symtab.c
testsuite_unit_tests_SOURCES += testsuite/unit/util.c
testsuite_unit_tests_SOURCES += testsuite/unit/cxx_names.c
testsuite_unit_tests_SOURCES += testsuite/unit/event_tables.c
testsuite_unit_tests_SOURCES += testsuite/unit/event_spec.c
testsuite_unit_tests_SOURCES += testsuite/unit/jit.c testsuite/unit/kernel_parts.c
testsuite_unit_tests_SOURCES += testsuite/unit/perf_file.c testsuite/unit/perf_file.h
testsuite_unit_tests_SOURCES += testsuite/unit/recording.c testsuite/unit/sample_fields.c
if HAVE_IPT
testsuite_unit_tests_SOURCES += testsuite/unit/intel_pt.c
endif
testsuite_unit_tests_SOURCES += testsuite/unit/unwind.c
