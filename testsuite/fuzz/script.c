/*
 * A byte that picks an output of opscript, then a recording: the fields of samples and
 * tracepoints.
 */
#include "testsuite/fuzz/fuzz.h"

/* libtraceevent loses some words of a damaged format. */
const char *known_leaks(void) __asm__("__lsan_default_suppressions");
const char *known_leaks(void)
{
	return "leak:tep_parse_format";
}

/* Print formats are for libtraceevent alone to read, and it crashes on damaged ones. */
static void write_without_print_formats(const char *path, struct op_cursor input)
{
	g_autoptr(GString) file =
		g_string_new_len(fuzz_rest(input), (gssize)op_cursor_left(&input));

	for (char *at; (at = memmem(file->str, file->len, "print", strlen("print")));)
		*at = 'P';
	fuzz_write(path, op_cursor_over(file->str, file->len, false));
}

void fuzz_script(struct op_cursor input)
{
	static const char *const outputs[] = { "--format=text", "--format=json", "--stats",
					       "--gen-script=python" };
	const char *words[] = { "opscript",  "--root",
				FUZZ_ROOT,   outputs[op_cursor_u8(&input) % G_N_ELEMENTS(outputs)],
				"recording", NULL };

	write_without_print_formats("recording", input);
	opscript_main(G_N_ELEMENTS(words) - 1, words);
}
