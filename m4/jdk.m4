# OP_JDK adds --with-java=DIR, sets JDK_CPPFLAGS, and HAVE_JDK as a macro and a conditional.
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
	AC_MSG_RESULT([${op_jdk:-no}])
	AS_IF([test -n "$op_jdk"], [AC_DEFINE([HAVE_JDK], [1], [Whether the JVMTI agent is built.])],
		[test -z "$with_java"],
		[AC_MSG_WARN([building without the JVMTI agent, for no JDK was found])],
		[test "$with_java" != no],
		[AC_MSG_ERROR([--with-java was given, but no JDK's include/jvmti.h was found])])
	AC_SUBST([JDK_CPPFLAGS], ["-isystem $op_jdk/include -isystem $op_jdk/include/linux"])
	AM_CONDITIONAL([HAVE_JDK], [test -n "$op_jdk"])
])
