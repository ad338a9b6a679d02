# OP_MISSING(DEBIAN-PACKAGE) notes a package, so that one message can name them all.
AC_DEFUN([OP_MISSING], [op_missing="$op_missing $1"])

# OP_REQUIRE(VARIABLE, PKG-CONFIG-MODULES, DEBIAN-PACKAGE)
AC_DEFUN([OP_REQUIRE], [PKG_CHECK_MODULES([$1], [$2], [], [OP_MISSING([$3])])])

# OP_OPTIONAL(VARIABLE, PKG-CONFIG-MODULE, NAME) adds --without-NAME, and HAVE_VARIABLE both as a
# macro and as an automake conditional.
AC_DEFUN([OP_OPTIONAL], [
	AC_ARG_WITH([$3], [AS_HELP_STRING([--without-$3], [build without $3])])
	have_$1=no
	AS_IF([test "$with_$3" != no], [PKG_CHECK_MODULES([$1], [$2], [have_$1=yes], [:])])
	OP_OPTIONAL_RESULT([$1], [$3])
])

# OP_OPTIONAL_LIB(VARIABLE, LIBRARY, FUNCTION, HEADER, NAME): the same, without pkg-config.
AC_DEFUN([OP_OPTIONAL_LIB], [
	AC_ARG_WITH([$5], [AS_HELP_STRING([--without-$5], [build without $5])])
	have_$1=no
	AS_IF([test "$with_$5" != no], [AC_CHECK_HEADER([$4],
		[AC_CHECK_LIB([$2], [$3], [have_$1=yes; AC_SUBST([$1_LIBS], [-l$2])])])])
	OP_OPTIONAL_RESULT([$1], [$5])
])

AC_DEFUN([OP_OPTIONAL_RESULT], [
	AS_IF([test "$have_$1" = yes], [AC_DEFINE([HAVE_$1], [1], [Whether $2 is there.])],
		[test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 was given, but $2 was not found])],
		[test -z "$with_$2"], [AC_MSG_WARN([building without $2, which was not found])])
	AM_CONDITIONAL([HAVE_$1], [test "$have_$1" = yes])
])

AC_DEFUN([OP_REPORT_MISSING], [
	AS_IF([test -n "$op_missing"],
		[AC_MSG_ERROR([libraries are missing. On Debian: apt-get install$op_missing])])
])
