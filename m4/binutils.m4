# OP_BINUTILS finds the libraries of binutils, which have no pkg-config files.
AC_DEFUN([OP_BINUTILS], [
	AC_CHECK_LIB([bfd], [bfd_fdopenr], [AC_SUBST([BFD_LIBS], [-lbfd])],
		[OP_MISSING([binutils-dev])])
	AC_CHECK_LIB([iberty], [cplus_demangle], [AC_SUBST([IBERTY_LIBS], [-liberty])],
		[OP_MISSING([libiberty-dev])])
	AC_CHECK_HEADERS([libiberty/demangle.h])
])
