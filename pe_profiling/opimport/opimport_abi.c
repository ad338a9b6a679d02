#include "pe_profiling/opimport/opimport_abi.h"

#include <fcntl.h>

#include "libop/session/foreign_file.h"
#include "libop/session/jit_code.h"
#include "libutil/file.h"

bool opimport_abi_is_wanted(const opimport_abi *options)
{
	return options->abi || options->output;
}

/* The output may be the input, so it is replaced whole or not at all. */
static bool write_output(const char *path, const GString *bytes, GError **error)
{
	if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return op_fail(error, OP_ERROR_INVALID, "error: the output %s is not a file", path);
	return op_replace_file(AT_FDCWD, path, bytes->str, bytes->len, 0666, error);
}

static bool convert(const opimport_abi *options, const op_foreign_abi *abi, const char *input,
		    GError **error)
{
	g_autoptr(GString) foreign = op_read_file(AT_FDCWD, input, error);
	g_autoptr(GString) native = NULL;

	if (!foreign)
		return false;
	native = op_foreign_file_convert(abi, foreign->str, foreign->len, error);
	if (!native) {
		g_prefix_error(error, "error: cannot convert %s: ", input);
		return false;
	}
	if (options->verbose)
		fprintf(stderr, "%s: %zu bytes become %zu in %s\n", input, foreign->len,
			native->len, options->output);
	return write_output(options->output, native, error);
}

bool opimport_abi_convert(const opimport_abi *options, char *const *inputs, GError **error)
{
	g_autoptr(op_foreign_abi) abi = NULL;

	if (!inputs[0] || inputs[1])
		return op_fail(error, OP_ERROR_INVALID, "error: must specify exactly 1 input file");
	/* Scripts give every file of a session, and an object file needs no conversion. */
	if (g_str_has_suffix(inputs[0], OP_JIT_OBJECT_SUFFIX))
		return true;
	if (!options->abi || !options->output)
		return op_fail(error, OP_ERROR_USAGE,
			       "error: converting a sample file takes both --abi and --output; a "
			       "recording goes to --session-dir");
	abi = op_foreign_abi_read(options->abi, error);
	if (!abi) {
		g_prefix_error(error, "error: ");
		return false;
	}
	if (op_foreign_abi_is_native(abi) && !options->force)
		return op_fail(error, OP_ERROR_INVALID,
			       "input abi is identical to native. no conversion necessary.");
	return convert(options, abi, inputs[0], error);
}

void opimport_abi_clear(opimport_abi *options)
{
	g_free(options->abi);
	g_free(options->output);
}
