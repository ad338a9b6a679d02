/* A byte that picks a report, the path of a sample file, the text of an abi file, a sample file. */
#include "libop/session/foreign_file.h"
#include "libop/session/sample_path.h"
#include "testsuite/fuzz/fuzz.h"

#define IMAGE FUZZ_SESSION "/{root}/workload/{dep}/{root}/workload/"
#define EVENT "cpu-clock.250000.0.all.all.all"

static void try_path(const char *text)
{
	g_autoptr(op_session) session = op_session_new();
	g_autofree char *formatted = NULL;
	struct op_sample_path path;

	if (!op_sample_path_parse(text, session, &path))
		return;
	formatted = op_sample_path_format(&path);
	g_assert_null(strstr(formatted, "/../"));
	g_assert_true(op_sample_path_parse(formatted, session, &path));
}

static void try_foreign(struct op_cursor file)
{
	g_autoptr(op_foreign_abi) abi = op_foreign_abi_read("abi", NULL);
	GString *native =
		abi ? op_foreign_file_convert(abi, fuzz_rest(file), op_cursor_left(&file), NULL) :
		      NULL;

	if (native)
		g_string_free(native, true);
}

void fuzz_samples(struct op_cursor input)
{
	uint8_t choice = op_cursor_u8(&input);

	try_path(op_cursor_string(&input));
	fuzz_write_text("abi", &input);
	try_foreign(input);
	fuzz_write(IMAGE EVENT, input);
	fuzz_write(IMAGE "{cg}/{root}/workload/" EVENT, input);
	fuzz_report(choice);
}
