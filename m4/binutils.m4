# OP_BINUTILS finds the libraries of binutils, which have no pkg-config files.
AC_DEFUN([OP_BINUTILS], [
	AC_ARG_VAR([BFD_LIBS], [linker flags for libopcodes and libbfd, as for static ones])
	AS_IF([test -z "$BFD_LIBS"], [AC_CHECK_LIB([opcodes], [disassemble_free_target],
		[BFD_LIBS="-lopcodes -lbfd"], [OP_MISSING([binutils-dev])], [-lbfd])])
	AC_CHECK_TYPE([fprintf_styled_ftype],
		[AC_DEFINE([HAVE_STYLED_DISASSEMBLY], [1], [Whether libopcodes prints with styles.])],
		[], [[#include <dis-asm.h>]])
	AC_CHECK_LIB([iberty], [cplus_demangle], [AC_SUBST([IBERTY_LIBS], [-liberty])],
		[OP_MISSING([libiberty-dev])])
	AC_CHECK_HEADERS([libiberty/demangle.h])
])
