testsuite_unit_tests_SOURCES += testsuite/unit/util.c
