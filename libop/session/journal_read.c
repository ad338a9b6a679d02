#include <inttypes.h>
#include <zlib.h>

#include "libop/session/journal.h"
#include "libop/session/journal_format.h"
#include "libutil/cursor.h"
#include "libutil/error.h"
#include "libutil/file.h"

/*
 * Each read_* function reads one entry.  A value out of range counts as an overrun, and a row is
 * added only if there was none, so the session never holds an id that leads nowhere.
 */

GHashTable *op_file_stamps_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static uint32_t below(struct op_cursor *cur, uint64_t limit)
{
	uint64_t value = op_cursor_varint(cur);

	cur->overrun |= value >= limit;
	return value < limit ? value : 0;
}

static uint32_t optional(struct op_cursor *cur, uint32_t limit)
{
	return below(cur, (uint64_t)limit + 1) - 1;
}

static uint32_t number(struct op_cursor *cur)
{
	return below(cur, UINT64_C(1) << 32);
}

/* Ids are positions, so an entry that repeats a row would shift all that follow. */
static void expect_new(struct op_cursor *cur, uint32_t id, uint32_t length_before)
{
	cur->overrun |= id != length_before;
}

static void read_run(struct op_cursor *cur, op_session *session)
{
	uint32_t id = below(cur, (uint64_t)session->runs->len + 1), flags;
	struct op_run run = { 0 };

	run.started = (int64_t)op_cursor_varint(cur);
	run.stopped = (int64_t)op_cursor_varint(cur);
	run.cpu_type = number(cur);
	run.mhz = (double)op_cursor_varint(cur) / 1e6;
	flags = number(cur);
	run.separate_thread = flags & OP_RUN_SEPARATE_THREAD;
	run.separate_cpu = flags & OP_RUN_SEPARATE_CPU;
	run.finished = flags & OP_RUN_FINISHED;
	run.missed_cpus = flags & OP_RUN_MISSED_CPUS;
	run.totals.attributed = op_cursor_varint(cur);
	run.totals.in_kernel = op_cursor_varint(cur);
	run.totals.unmapped = op_cursor_varint(cur);
	run.totals.lost = op_cursor_varint(cur);
	run.totals.throttles = op_cursor_varint(cur);
	run.totals.unmapped_frames = op_cursor_varint(cur);
	run.command = op_cursor_string(cur);
	run.host = op_cursor_string(cur);
	run.kernel_release = op_cursor_string(cur);
	if (!cur->overrun && op_session_add_run(session, run) != id)
		g_array_remove_index_fast(session->runs, id); /* the new one takes its place */
}

static void read_event(struct op_cursor *cur, op_session *session)
{
	struct op_session_event event = { 0 };
	uint32_t length = session->events.len;

	event.count = op_cursor_varint(cur);
	event.unit_mask = number(cur);
	event.by_frequency = below(cur, 2);
	event.cpu_type = number(cur);
	event.code = number(cur);
	event.is_time = below(cur, 2);
	event.name = op_cursor_string(cur);
	event.description = op_cursor_string(cur);
	event.mask_description = op_cursor_string(cur);
	if (!cur->overrun)
		expect_new(cur, op_session_add_event(session, event), length);
}

static void read_image(struct op_cursor *cur, op_session *session)
{
	struct op_session_image image = { 0 };
	uint32_t length = session->images.len, id_size;

	image.kind = below(cur, OP_IMAGE_KINDS);
	image.size = op_cursor_varint(cur);
	image.mtime = (int64_t)op_cursor_varint(cur);
	image.start = op_cursor_varint(cur);
	image.end = op_cursor_varint(cur);
	image.tgid = number(cur);
	image.generation = number(cur);
	id_size = below(cur, OP_BUILD_ID_MAX + 1);
	image.build_id = op_build_id_make(op_cursor_take(cur, id_size), id_size);
	image.path = op_cursor_string(cur);
	if (!cur->overrun)
		expect_new(cur, op_session_add_image(session, image), length);
}

static void read_image_state(struct op_cursor *cur, op_session *session)
{
	uint32_t id = below(cur, session->images.len);
	enum op_naming naming = below(cur, OP_NAMED_FULLY + 1);
	int64_t mtime = (int64_t)op_cursor_varint(cur);

	if (cur->overrun)
		return;
	session->images.rows[id].naming = naming;
	session->images.rows[id].file_mtime = mtime;
}

static void read_symbol(struct op_cursor *cur, op_session *session)
{
	struct op_session_symbol symbol;
	uint32_t length = session->symbols.len;

	symbol.image = below(cur, session->images.len);
	symbol.address = op_cursor_varint(cur);
	symbol.size = number(cur);
	symbol.name = op_cursor_string(cur);
	if (!cur->overrun)
		expect_new(cur, op_session_add_symbol(session, symbol), length);
}

static void read_body(struct op_cursor *cur, op_session *session)
{
	uint32_t symbol = below(cur, session->symbols.len), size = number(cur);
	const void *bytes = op_cursor_take(cur, size);

	if (!cur->overrun)
		op_session_add_body(session, symbol, bytes, size);
}

static void read_name(struct op_cursor *cur, op_session *session, uint32_t site)
{
	uint64_t shift = op_cursor_varint(cur);
	uint32_t symbol = optional(cur, session->symbols.len);

	if (cur->overrun)
		return;
	session->sites.rows[site].address = session->sites.rows[site].key + shift;
	session->sites.rows[site].symbol = symbol;
}

static void read_site(struct op_cursor *cur, op_session *session)
{
	uint32_t length = session->sites.len, image = below(cur, session->images.len);
	uint64_t key = op_cursor_varint(cur);
	bool is_return = below(cur, 2);

	if (!cur->overrun)
		expect_new(cur, op_session_add_site(session, image, key, is_return), length);
	read_name(cur, session, length);
}

static void read_site_name(struct op_cursor *cur, op_session *session)
{
	read_name(cur, session, below(cur, session->sites.len));
}

static void read_stack(struct op_cursor *cur, op_session *session)
{
	uint32_t length = session->stacks.len, back = below(cur, (uint64_t)length + 1);
	struct op_stack stack = { back ? length - back : OP_NONE, below(cur, session->sites.len) };

	/* Few reports search for a stack, and one that is there twice misleads none. */
	if (!cur->overrun)
		op_table_append(&session->stacks, &stack);
}

static void read_task(struct op_cursor *cur, op_session *session)
{
	uint32_t length = session->tasks.len;
	struct op_task task;

	task.run = below(cur, session->runs->len);
	task.tgid = optional(cur, OP_NONE);
	task.tid = optional(cur, OP_NONE);
	task.is_kernel_thread = below(cur, 2);
	task.app = op_cursor_string(cur);
	task.name = op_cursor_string(cur);
	if (!cur->overrun)
		expect_new(cur, op_session_add_task(session, task), length);
}

static void read_context(struct op_cursor *cur, op_session *session)
{
	uint32_t length = session->contexts.len, event = below(cur, session->events.len);
	uint32_t task = below(cur, session->tasks.len), cpu = optional(cur, OP_NONE);

	if (!cur->overrun)
		expect_new(cur, op_session_add_context(session, event, task, cpu), length);
}

/* One chunk has each count once, so those of the first need no search. */
static void read_count(struct op_cursor *cur, op_session *session, bool is_new)
{
	struct op_count count;

	count.context = below(cur, session->contexts.len);
	count.stack = below(cur, session->stacks.len);
	count.samples = op_cursor_varint(cur);
	count.period = op_cursor_varint(cur);
	if (!cur->overrun && is_new)
		op_table_append(&session->counts, &count);
	else if (!cur->overrun)
		op_session_count(session, count);
}

static void read_arc(struct op_cursor *cur, op_session *session)
{
	struct op_arc arc = { 0 };

	arc.context = below(cur, session->contexts.len);
	arc.caller = below(cur, session->sites.len);
	arc.callee = below(cur, session->sites.len);
	arc.samples = op_cursor_varint(cur);
	if (!cur->overrun)
		op_session_count_arc(session, arc);
}

static void read_stamps(struct op_cursor *cur, GHashTable **stamps)
{
	g_autoptr(GHashTable) table = op_file_stamps_new();

	for (uint64_t left = op_cursor_varint(cur); left && !cur->overrun; left--) {
		struct op_file_stamp *stamp = g_new(struct op_file_stamp, 1);

		stamp->mtime = (int64_t)op_cursor_varint(cur);
		stamp->total = op_cursor_varint(cur);
		g_hash_table_insert(table, g_strdup(op_cursor_string(cur)), stamp);
	}
	if (!cur->overrun && !*stamps)
		*stamps = g_steal_pointer(&table);
}

static bool read_chunk(struct op_cursor cur, op_session *session, GHashTable **stamps)
{
	static void (*const readers[])(struct op_cursor *, op_session *) = {
		[OP_TAG_RUN] = read_run,
		[OP_TAG_EVENT] = read_event,
		[OP_TAG_IMAGE] = read_image,
		[OP_TAG_IMAGE_STATE] = read_image_state,
		[OP_TAG_SYMBOL] = read_symbol,
		[OP_TAG_SITE] = read_site,
		[OP_TAG_SITE_NAME] = read_site_name,
		[OP_TAG_STACK] = read_stack,
		[OP_TAG_TASK] = read_task,
		[OP_TAG_CONTEXT] = read_context,
		[OP_TAG_ARC] = read_arc,
		[OP_TAG_BODY] = read_body,
	};
	bool has_first_counts = !session->counts.len;

	while (op_cursor_left(&cur) && !cur.overrun) {
		uint64_t tag = op_cursor_varint(&cur);

		if (tag == OP_TAG_CLOSE)
			read_stamps(&cur, stamps);
		else if (tag == OP_TAG_COUNT)
			read_count(&cur, session, has_first_counts);
		else if (tag < G_N_ELEMENTS(readers) && readers[tag])
			readers[tag](&cur, session);
		else
			return false;
	}
	return !cur.overrun;
}

static bool read_header(int fd, GError **error)
{
	struct op_journal_header header = { 0 };

	if (op_read_fully(fd, &header, sizeof(header)) < 0)
		return op_fail_errno(error, "cannot read it");
	if (memcmp(header.magic, OP_JOURNAL_MAGIC, sizeof(header.magic)) != 0)
		return op_fail(error, OP_ERROR_CORRUPT, "it is damaged at offset 0");
	if (GUINT32_FROM_LE(header.version) != OP_JOURNAL_VERSION)
		return op_fail(error, OP_ERROR_UNSUPPORTED,
			       "its format, version %u, needs a later release of " PACKAGE,
			       GUINT32_FROM_LE(header.version));
	return true;
}

bool op_journal_read(int fd, op_session *session, GHashTable **stamps, GError **error)
{
	uint64_t offset = sizeof(struct op_journal_header);
	struct op_chunk_header header;
	struct stat status;

	if (!read_header(fd, error))
		return false;
	if (fstat(fd, &status))
		return op_fail_errno(error, "cannot read it");
	while (offset + sizeof(header) <= (uint64_t)status.st_size) {
		g_autofree unsigned char *bytes = NULL;
		size_t size;

		if (op_read_fully(fd, &header, sizeof(header)) != sizeof(header))
			return op_fail_errno(error, "cannot read it");
		size = GUINT32_FROM_LE(header.size);
		if (header.size == ~header.inverse_size) {
			if (offset + sizeof(header) + size > (uint64_t)status.st_size)
				break;
			bytes = g_try_malloc(size + 1);
			if (!bytes)
				return op_fail_errno(error, "cannot read its chunk of %zu bytes",
						     size);
		}
		if (!bytes || op_read_fully(fd, bytes, size) != (ssize_t)size ||
		    crc32_z(0, bytes, size) != GUINT32_FROM_LE(header.checksum) ||
		    !read_chunk(op_cursor_over(bytes, size, false), session, stamps))
			return op_fail(error, OP_ERROR_CORRUPT, "it is damaged at offset %" PRIu64,
				       offset);
		offset += sizeof(header) + size;
	}
	return true;
}
