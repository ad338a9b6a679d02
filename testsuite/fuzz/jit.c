/*
 * A byte that picks the format, then a jitdump, an agent's dump or a perf map, made into a
 * PID.jo.
 */
#include <fcntl.h>

#include "libop/image/demangle.h"
#include "libop/image/jit_log.h"
#include "libop/image/jit_object.h"
#include "libop/image/lines.h"
#include "libutil/file.h"
#include "testsuite/fuzz/fuzz.h"

static void check_object(GArray *functions)
{
	g_autoptr(GString) object = op_jit_object_encode(functions);
	g_autoptr(op_image) image = fuzz_image(op_cursor_over(object->str, object->len, false));
	g_autoptr(op_lines) lines = NULL;

	g_assert_nonnull(image);
	lines = op_lines_open(image);
	for (unsigned i = 0; i < functions->len; i++) {
		uint64_t address = g_array_index(functions, struct op_jit_function, i).address;
		struct op_symbol symbol;

		if (op_image_find_symbol(image, address, &symbol))
			g_free(op_demangle(symbol.name, OP_DEMANGLE_SMART));
		if (lines)
			op_lines_find(lines, address);
	}
}

void fuzz_jit(struct op_cursor input)
{
	enum op_jit_format format = op_cursor_u8(&input) % OP_JIT_FORMATS;
	g_autoptr(GArray) functions = g_array_new(false, false, sizeof(struct op_jit_function));
	g_autoptr(GStringChunk) kept = g_string_chunk_new(0);
	g_autoptr(op_jit_log) log = NULL;
	const struct op_jit_event *event;

	fuzz_write("input", input);
	log = op_jit_log_new(op_open_regular(AT_FDCWD, "input", NULL), format, 1);
	op_jit_log_refresh(log, true);
	while ((event = op_jit_log_next(log, UINT64_MAX))) {
		g_autoptr(GString) body = op_jit_log_body(log, event);
		struct op_jit_function function = { .address = event->address,
						    .size = event->size };

		if (event->kind != OP_JIT_LOAD)
			continue;
		function.name = g_string_chunk_insert(kept, event->name);
		if (body)
			function.body = op_cursor_over(
				g_string_chunk_insert_len(kept, body->str, (gssize)body->len),
				body->len, false);
		g_array_append_val(functions, function);
	}
	if (functions->len)
		check_object(functions);
}
