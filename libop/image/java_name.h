#pragma once

/*
 * Turns "Ljava/lang/String;indexOf(II)I" into "int java.lang.String.indexOf(int, int)", which the
 * caller frees.  NULL if @name is not of that form.
 */
char *op_java_name(const char *name);
