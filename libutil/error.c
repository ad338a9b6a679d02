#include "libutil/error.h"

#include <errno.h>

void op_set_error(GError **error, enum op_error_code code, const char *format, ...)
{
	va_list args;

	if (!error)
		return;
	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(OP_ERROR, (int)code, format, args));
	va_end(args);
}

static enum op_error_code code_of(int number)
{
	if (number == ENOENT)
		return OP_ERROR_NOT_FOUND;
	return number == EACCES || number == EPERM ? OP_ERROR_DENIED : OP_ERROR_SYSTEM;
}

void op_set_errno_error(GError **error, const char *format, ...)
{
	int number = errno;
	va_list args;
	char *what;

	if (!error)
		return;
	va_start(args, format);
	what = g_strdup_vprintf(format, args);
	va_end(args);
	op_set_error(error, code_of(number), "%s: %s", what, strerror(number));
	g_free(what);
	errno = number;
}

void op_note(GPtrArray *notes, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_ptr_array_add(notes, g_strdup_vprintf(format, args));
	va_end(args);
}
