AC_PREREQ([2.69])
AC_INIT([reprofile], [0.1.0])
AC_CONFIG_SRCDIR([pe_profiling/operf/operf.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects dejagnu tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

OP_REQUIRE([GLIB], [glib-2.0 >= 2.68], [libglib2.0-dev])
OP_REQUIRE([POPT], [popt], [libpopt-dev])
OP_REQUIRE([DW], [libdw libelf], [libdw-dev])
OP_REQUIRE([DEFLATE], [libdeflate], [libdeflate-dev])
OP_REQUIRE([JSON], [json-c], [libjson-c-dev])
OP_REQUIRE([XML], [libxml-2.0], [libxml2-dev])
OP_REQUIRE([LZMA], [liblzma], [liblzma-dev])
OP_REQUIRE([ZLIB], [zlib], [zlib1g-dev])
OP_REQUIRE([ZSTD], [libzstd], [libzstd-dev])
OP_OPTIONAL([TRACEEVENT], [libtraceevent], [libtraceevent])
OP_OPTIONAL_LIB([IPT], [ipt], [pt_insn_next], [intel-pt.h], [libipt])
OP_OPTIONAL_LIB([PFM], [pfm], [pfm_get_os_event_encoding], [perfmon/pfmlib.h], [libpfm4])
OP_BINUTILS
OP_REPORT_MISSING
OP_JDK

AM_CONDITIONAL([ARCH_X86], [expr "$host_cpu" : 'x86_64\|i.86' >/dev/null])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
