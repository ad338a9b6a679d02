/*
 * symbolize BINARY: for each address on standard input, prints the inlined function and line of
 * every frame, and a blank line, as llvm-symbolizer does.  The outermost function is called "-".
 */
#include <stdio.h>

#include "libop/image/lines.h"

static void print_frame(const char *name, struct op_source_line line)
{
	printf("%s\n%s:%u\n", name, line.file ? line.file : "??", line.line);
}

int main(int argc, char **argv)
{
	g_autoptr(op_image) image =
		op_image_new(argc == 2 ? op_elf_file_open(argv[1], OP_ELF_MAP, NULL) : NULL,
			     OP_KEYS_ADDRESS, NULL);
	g_autoptr(op_lines) lines = image ? op_lines_open(image) : NULL;
	g_autoptr(GArray) calls = g_array_new(false, false, sizeof(struct op_inlined_call));
	char text[32];

	while (lines && fgets(text, sizeof(text), stdin)) {
		uint64_t address = g_ascii_strtoull(text, NULL, 16);
		struct op_source_line line = op_lines_find(lines, address);
		const char *faulty = op_lines_find_inlined(lines, address, calls);

		if (faulty)
			printf("%s\nis unusable\n", faulty);
		for (unsigned i = 0; i < calls->len; i++) {
			print_frame(g_array_index(calls, struct op_inlined_call, i).name, line);
			line = g_array_index(calls, struct op_inlined_call, i).site;
		}
		print_frame("-", line);
		putchar('\n');
	}
	return !lines;
}
