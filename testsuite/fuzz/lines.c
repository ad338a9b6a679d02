/* A binary, and any .dwo or .dwp file after it: its symbols, line tables and inlined calls. */
#include "libop/image/lines.h"

#include <unistd.h>

#include "testsuite/fuzz/fuzz.h"

/* The code of the seeds lies below this. */
#define LAST_KEY 2048
#define STRIDE 29
#define DWO_FOLLOWS "DWO FOLLOWS"

/* Puts what follows the mark in the place of the package, where a .dwo file is read as well. */
static void write_dwo(op_image *image, struct op_cursor input)
{
	const unsigned char *mark =
		memmem(input.data, input.size, DWO_FOLLOWS, strlen(DWO_FOLLOWS));
	g_autofree char *path = g_strconcat(op_image_file(image)->path, ".dwp", NULL);

	unlink(path);
	if (!mark)
		return;
	op_cursor_seek(&input, mark - input.data + strlen(DWO_FOLLOWS));
	fuzz_write(path, input);
}

void fuzz_lines(struct op_cursor input)
{
	g_autoptr(GArray) calls = g_array_new(false, false, sizeof(struct op_inlined_call));
	g_autoptr(op_image) image = fuzz_image(input);
	g_autoptr(op_lines) lines = image ? op_lines_open(image) : NULL;

	if (lines)
		write_dwo(image, input);
	for (uint64_t key = 0; image && key < LAST_KEY; key += STRIDE) {
		uint64_t address = op_image_address(image, key);
		struct op_source_line line;
		struct op_symbol symbol;

		/* Copies, so that all of what was found is read. */
		if (op_image_find_symbol(image, address, &symbol))
			g_free(g_strdup(symbol.name));
		if (!lines)
			continue;
		line = op_lines_find(lines, address);
		g_free(g_strdup(line.file));
		g_free(g_memdup2(line.md5, OP_MD5_SIZE));
		op_lines_find_inlined(lines, address, calls);
	}
}
