testsuite_unit_tests_SOURCES += testsuite/unit/line_program.c
testsuite_unit_tests_SOURCES += testsuite/unit/storage.c testsuite/unit/symtab.c
testsuite_unit_tests_SOURCES += testsuite/unit/util.c
testsuite_unit_tests_SOURCES += testsuite/unit/cxx_names.c
testsuite_unit_tests_SOURCES += testsuite/unit/event_tables.c
testsuite_unit_tests_SOURCES += testsuite/unit/event_spec.c
testsuite_unit_tests_SOURCES += testsuite/unit/jit.c testsuite/unit/kernel_parts.c
