# OP_JDK adds --with-java=DIR, sets JDK_CPPFLAGS, and makes the automake conditional HAVE_JDK.
AC_DEFUN([OP_JDK], [
	AC_ARG_WITH([java], [AS_HELP_STRING([--with-java=DIR],
		[build the JVMTI agent with the JDK in DIR (default: that of JAVA_HOME or javac)])])
	AC_MSG_CHECKING([for a JDK])
	AS_CASE([$with_java],
		[no], [op_jdk=],
		[yes | ''], [op_javac=$(readlink -f "$(command -v javac)")
			op_jdk=${JAVA_HOME:-${op_javac%/bin/javac}}],
		[op_jdk=$with_java])
	AS_IF([test -z "$op_jdk" || test ! -f "$op_jdk/include/jvmticmlr.h"], [op_jdk=])
	AC_MSG_RESULT([${op_jdk:-none, so there will be no JVMTI agent}])
	AS_IF([test -z "$op_jdk" && test "${with_java:-no}" != no],
		[AC_MSG_ERROR([--with-java was given, but no JDK's include/jvmti.h was found])])
	AC_SUBST([JDK_CPPFLAGS], ["-isystem $op_jdk/include -isystem $op_jdk/include/linux"])
	AM_CONDITIONAL([HAVE_JDK], [test -n "$op_jdk"])
])
