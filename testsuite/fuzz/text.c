/* Any text: as a function's name, as the value of an option, and as a source file. */
#include "libutil/text.h"

#include "libop/image/cxx_names.h"
#include "libop/image/java_name.h"
#include "pe_profiling/operf/dir_pattern.h"
#include "reporting/opannotate/objdump_params.h"
#include "reporting/source_text.h"
#include "testsuite/fuzz/fuzz.h"

#define MOST_CPUS 512

static void try_name(const char *name)
{
	g_free(op_simplify_name(name));
	g_free(op_java_name(name));
	g_strfreev(op_split_names(name));
}

static void try_option(const char *value, GPtrArray *warnings)
{
	g_autoptr(GArray) numbers = op_parse_ranges(value, MOST_CPUS);
	op_objdump_params params = { 0 };

	for (unsigned i = 0; numbers && i < numbers->len; i++)
		g_assert_cmpuint((unsigned)g_array_index(numbers, int, i), <=, MOST_CPUS);
	g_free(op_expand_dir_pattern(value, NULL));
	op_objdump_params_parse(&params, value, warnings);
	op_objdump_params_clear(&params);
}

static void try_source(const char *path, GPtrArray *warnings)
{
	char *none[] = { NULL };
	op_source_search search = { none, none, none, none };
	g_autoptr(op_source_text) source = op_source_text_read(&search, path, warnings);
	const struct op_text_line *line;

	for (uint64_t number = 1; (line = op_source_text_line(source, number)); number++)
		g_assert_true(!memchr(line->text, '\n', line->length) &&
			      !memchr(line->text, '\r', line->length));
}

void fuzz_text(struct op_cursor input)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *text = g_strndup(fuzz_rest(input), op_cursor_left(&input));

	try_name(text);
	try_option(text, warnings);
	fuzz_write("source", input);
	try_source("source", warnings);
}
