/* usage: generate SOURCE-DIRECTORY OUTPUT-DIRECTORY */
#include "events/generate.h"

#include "libop/event/cpu_model.h"
#include "libutil/cli.h"
#include "libutil/text.h"

static const struct op_program program = { .name = "generate" };

static bool generate(const char *source, const char *base, GError **error)
{
#ifdef HAVE_PFM
	g_autofree char *corrections = g_build_filename(source, "corrections", NULL);

	if (!op_generate_from_libpfm4(corrections, base, error))
		return false;
#endif
	for (unsigned number = 0; op_cpu_type_by_number(number); number++) {
		const char *directory = op_cpu_type_by_number(number)->directory;
		g_autofree char *path =
			g_build_filename(source, "spellings", op_base_name(directory), NULL);

		if (g_file_test(path, G_FILE_TEST_EXISTS) &&
		    !op_generate_spellings(path, base, directory, error))
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;

	if (argc == 3)
		generate(argv[1], argv[2], &error);
	else
		op_set_error(&error, OP_ERROR_USAGE, "give the source and output directories");
	return op_cli_finish(&program, error);
}
