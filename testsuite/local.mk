DEJATOOL = reprofile
# For check-DEJAGNU, which automake would stop writing if it were named here.
%-DEJAGNU: RUNTEST = $(abs_top_srcdir)/scripts/private-mounts runtest
AM_RUNTESTFLAGS = --srcdir $(abs_top_srcdir)/testsuite \
	BUILDDIR=$(abs_top_builddir) CC='$(CC)'
EXTRA_DIST += testsuite/config testsuite/lib testsuite/programs testsuite/released $(test_directories)
test_directories = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/testsuite/reprofile.*))

# Without it, automake would run no test and succeed.
check-local:
	@command -v runtest >/dev/null || { echo "make check needs DejaGnu (Debian: dejagnu)"; exit 1; }

# All unit tests are one program, so that they are linked once.  Each file registers its own.
check_PROGRAMS += testsuite/unit-tests
testsuite_unit_tests_LDADD = reporting/libreport.a pe_profiling/libintake.a \
	pe_profiling/libperf.a $(OP_ARCHIVES)
include testsuite/unit/local.mk

check_PROGRAMS += testsuite/symbolize
testsuite_symbolize_LDADD = $(OP_ARCHIVES)

include testsuite/fuzz/local.mk
