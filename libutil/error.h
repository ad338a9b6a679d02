/* The one error domain.  A message names the cause and, where there is one, the remedy. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OP_ERROR g_quark_from_static_string("reprofile")

enum op_error_code {
	OP_ERROR_USAGE,	      /* the command line is wrong */
	OP_ERROR_INVALID,     /* a value that the user chose cannot be used */
	OP_ERROR_NOT_FOUND,   /* includes ENOENT */
	OP_ERROR_DENIED,      /* includes EACCES and EPERM */
	OP_ERROR_CORRUPT,     /* a file breaks its format */
	OP_ERROR_UNSUPPORTED, /* this host or build cannot do it */
	OP_ERROR_SYSTEM,      /* any other errno */
};

void op_set_error(GError **error, enum op_error_code code, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
/* Appends ": " and the text of errno, which it preserves. */
void op_set_errno_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool op_failure(void)
{
	return false;
}

/* These set the error and yield false.  As macros, they let analysers see the result. */
#define op_fail(...) (op_set_error(__VA_ARGS__), op_failure())
#define op_fail_errno(...) (op_set_errno_error(__VA_ARGS__), op_failure())

/* Adds a line to @notes, an array of strings that owns them, for the program to print. */
void op_note(GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool op_error_is(const GError *error, enum op_error_code code)
{
	return g_error_matches(error, OP_ERROR, (int)code);
}
