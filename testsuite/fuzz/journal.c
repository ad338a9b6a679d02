/* A byte that picks a report, then the entries of a journal.  They get a chunk that is in order. */
#include "libop/session/journal.h"

#include <zlib.h>

#include "libop/session/journal_format.h"
#include "libutil/encode.h"
#include "testsuite/fuzz/fuzz.h"

void fuzz_journal(struct op_cursor input)
{
	uint8_t choice = op_cursor_u8(&input);
	uint32_t size = op_cursor_left(&input);
	struct op_journal_header header = { OP_JOURNAL_MAGIC, GUINT32_TO_LE(OP_JOURNAL_VERSION) };
	struct op_chunk_header chunk = { GUINT32_TO_LE(size), GUINT32_TO_LE(~size),
					 GUINT32_TO_LE(crc32_z(0, fuzz_rest(input), size)) };
	g_autoptr(GString) file = g_string_new(NULL);

	op_put_bytes(file, &header, sizeof(header));
	op_put_bytes(file, &chunk, sizeof(chunk));
	op_put_bytes(file, fuzz_rest(input), size);
	fuzz_write(FUZZ_SESSION "/" OP_JOURNAL_PATH, op_cursor_over(file->str, file->len, false));
	fuzz_report(choice);
}
