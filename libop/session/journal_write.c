#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#include "libop/session/journal.h"
#include "libop/session/journal_format.h"
#include "libutil/encode.h"
#include "libutil/error.h"
#include "libutil/file.h"

#define DRAFT_NAME OP_JOURNAL_NAME "~"
/* Below this size, a journal is read at once however much it repeats itself. */
#define WORTH_COMPACTING (1 << 16)

struct written_count {
	uint64_t samples, period;
};

struct written_image {
	int64_t file_mtime;
	enum op_naming naming;
};

/* What the file holds, so that a flush adds only the difference. */
struct written {
	uint32_t final_runs; /* the runs that can no longer change */
	uint32_t events, symbols, bodies, stacks, tasks, contexts, arcs;
	GArray *images;	      /* of struct written_image */
	GArray *site_symbols; /* of uint32_t */
	GArray *counts;	      /* of struct written_count */
	uint64_t count_entries, bytes;
};

struct op_journal {
	const op_session *session;
	int dir, fd;
	bool broken;
	struct written written;
};

#define put_numbers(out, ...) \
	put_array(out, (const uint64_t[]){ __VA_ARGS__ }, sizeof((uint64_t[]){ __VA_ARGS__ }))

static inline void put_array(GString *out, const uint64_t *numbers, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*numbers); i++)
		op_put_varint(out, numbers[i]);
}

/* Makes OP_NONE the shortest number instead of the longest. */
static inline uint64_t optional(uint32_t id)
{
	return (uint32_t)(id + 1);
}

static void put_runs(GString *out, const op_session *session, struct written *written)
{
	for (uint32_t i = written->final_runs; i < session->runs->len; i++) {
		const struct op_run *run = op_session_run(session, i);
		const struct op_run_totals *totals = &run->totals;

		put_numbers(out, OP_TAG_RUN, i, run->started, run->stopped, run->cpu_type,
			    (uint64_t)(run->mhz * 1e6 + 0.5),
			    (run->separate_thread ? OP_RUN_SEPARATE_THREAD : 0) |
				    (run->separate_cpu ? OP_RUN_SEPARATE_CPU : 0) |
				    (run->finished ? OP_RUN_FINISHED : 0) |
				    (run->missed_cpus ? OP_RUN_MISSED_CPUS : 0),
			    totals->attributed, totals->in_kernel, totals->unmapped, totals->lost,
			    totals->throttles, totals->unmapped_frames);
		op_put_string(out, run->command);
		op_put_string(out, run->host);
		op_put_string(out, run->kernel_release);
		written->final_runs = i; /* only the last one still changes */
	}
}

static void put_contexts(GString *out, const op_session *session, struct written *written)
{
	for (; written->events < session->events.len; written->events++) {
		const struct op_session_event *event = &session->events.rows[written->events];

		put_numbers(out, OP_TAG_EVENT, event->count, event->unit_mask, event->by_frequency,
			    event->cpu_type, event->code, event->is_time);
		op_put_string(out, event->name);
		op_put_string(out, event->description);
		op_put_string(out, event->mask_description);
	}
	for (; written->tasks < session->tasks.len; written->tasks++) {
		const struct op_task *task = &session->tasks.rows[written->tasks];

		put_numbers(out, OP_TAG_TASK, task->run, optional(task->tgid), optional(task->tid),
			    task->is_kernel_thread);
		op_put_string(out, task->app);
		op_put_string(out, task->name);
	}
	for (; written->contexts < session->contexts.len; written->contexts++) {
		const struct op_context *context = &session->contexts.rows[written->contexts];

		put_numbers(out, OP_TAG_CONTEXT, context->event, context->task,
			    optional(context->cpu));
	}
}

static void put_images(GString *out, const op_session *session, GArray *written)
{
	uint32_t known = written->len;

	g_array_set_size(written, session->images.len);
	for (uint32_t i = 0; i < session->images.len; i++) {
		const struct op_session_image *image = &session->images.rows[i];
		struct written_image *state = &g_array_index(written, struct written_image, i);

		if (i >= known) {
			put_numbers(out, OP_TAG_IMAGE, image->kind, image->size, image->mtime,
				    image->start, image->end, image->tgid, image->generation,
				    image->build_id.size);
			op_put_bytes(out, image->build_id.bytes, image->build_id.size);
			op_put_string(out, image->path);
		}
		if (state->naming != image->naming || state->file_mtime != image->file_mtime)
			put_numbers(out, OP_TAG_IMAGE_STATE, i, image->naming, image->file_mtime);
		*state = (struct written_image){ image->file_mtime, image->naming };
	}
}

static void put_sites(GString *out, const op_session *session, GArray *written)
{
	uint32_t known = written->len;

	g_array_set_size(written, session->sites.len);
	for (uint32_t i = 0; i < session->sites.len; i++) {
		const struct op_site *site = &session->sites.rows[i];
		uint32_t *symbol = &g_array_index(written, uint32_t, i);

		if (i >= known)
			put_numbers(out, OP_TAG_SITE, site->image, site->key, site->is_return,
				    site->address - site->key, optional(site->symbol));
		else if (*symbol != site->symbol)
			put_numbers(out, OP_TAG_SITE_NAME, i, site->address - site->key,
				    optional(site->symbol));
		*symbol = site->symbol;
	}
}

static void put_code(GString *out, const op_session *session, struct written *written)
{
	put_images(out, session, written->images);
	for (; written->symbols < session->symbols.len; written->symbols++) {
		const struct op_session_symbol *symbol = &session->symbols.rows[written->symbols];

		put_numbers(out, OP_TAG_SYMBOL, symbol->image, symbol->address, symbol->size);
		op_put_string(out, symbol->name);
	}
	for (; written->bodies < session->bodies.len; written->bodies++) {
		const struct op_session_body *body = &session->bodies.rows[written->bodies];

		put_numbers(out, OP_TAG_BODY, body->symbol, body->size);
		op_put_bytes(out, body->bytes, body->size);
	}
	put_sites(out, session, written->site_symbols);
	for (; written->stacks < session->stacks.len; written->stacks++) {
		const struct op_stack *stack = &session->stacks.rows[written->stacks];

		put_numbers(out, OP_TAG_STACK,
			    stack->caller == OP_NONE ? 0 : written->stacks - stack->caller,
			    stack->site);
	}
}

static void put_counts(GString *out, const op_session *session, struct written *written)
{
	g_array_set_size(written->counts, session->counts.len);
	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		struct written_count *old =
			&g_array_index(written->counts, struct written_count, i);

		if (count->samples == old->samples && count->period == old->period)
			continue;
		put_numbers(out, OP_TAG_COUNT, count->context, count->stack,
			    count->samples - old->samples, count->period - old->period);
		*old = (struct written_count){ count->samples, count->period };
		written->count_entries++;
	}
	for (; written->arcs < session->arcs.len; written->arcs++) {
		const struct op_arc *arc = &session->arcs.rows[written->arcs];

		put_numbers(out, OP_TAG_ARC, arc->context, arc->caller, arc->callee, arc->samples);
	}
}

static void put_stamps(GString *out, GHashTable *stamps)
{
	GHashTableIter iter;
	void *path, *value;

	put_numbers(out, OP_TAG_CLOSE, g_hash_table_size(stamps));
	for (g_hash_table_iter_init(&iter, stamps); g_hash_table_iter_next(&iter, &path, &value);) {
		const struct op_file_stamp *stamp = value;

		put_numbers(out, stamp->mtime, stamp->total);
		op_put_string(out, path);
	}
}

/* With @stamps, it is the closing chunk. */
static bool append_chunk(op_journal *journal, GHashTable *stamps, GError **error)
{
	struct op_chunk_header header = { 0 };
	g_autoptr(GString) out = g_string_new_len((const char *)&header, sizeof(header));
	size_t size;

	put_runs(out, journal->session, &journal->written);
	put_contexts(out, journal->session, &journal->written);
	put_code(out, journal->session, &journal->written);
	put_counts(out, journal->session, &journal->written);
	if (stamps)
		put_stamps(out, stamps);
	size = out->len - sizeof(header);
	header.size = GUINT32_TO_LE(size);
	header.inverse_size = ~header.size;
	header.checksum = GUINT32_TO_LE(crc32_z(0, (Bytef *)out->str + sizeof(header), size));
	memcpy(out->str, &header, sizeof(header));
	journal->written.bytes += out->len;
	journal->broken =
		size > UINT32_MAX ?
			!op_fail(error, OP_ERROR_UNSUPPORTED, "the session is larger than 4 GB") :
			!op_write_fully(journal->fd, out->str, out->len, OP_JOURNAL_PATH, error);
	return !journal->broken;
}

static void clear_written(struct written *written)
{
	g_clear_pointer(&written->images, g_array_unref);
	g_clear_pointer(&written->site_symbols, g_array_unref);
	g_clear_pointer(&written->counts, g_array_unref);
}

static bool write_afresh(op_journal *journal, GHashTable *stamps, GError **error)
{
	const struct op_journal_header header = { OP_JOURNAL_MAGIC,
						  GUINT32_TO_LE(OP_JOURNAL_VERSION) };

	clear_written(&journal->written);
	journal->written = (struct written){
		.images = g_array_new(false, true, sizeof(struct written_image)),
		.site_symbols = g_array_new(false, true, sizeof(uint32_t)),
		.counts = g_array_new(false, true, sizeof(struct written_count)),
	};
	op_close(&journal->fd);
	journal->fd = op_create_file(journal->dir, DRAFT_NAME, 0644, error);
	if (journal->fd >= 0 &&
	    op_write_fully(journal->fd, &header, sizeof(header), OP_JOURNAL_PATH, error) &&
	    append_chunk(journal, stamps, error) &&
	    (!renameat(journal->dir, DRAFT_NAME, journal->dir, OP_JOURNAL_NAME) ||
	     op_fail_errno(error, "cannot write " OP_JOURNAL_PATH)))
		return true;
	unlinkat(journal->dir, DRAFT_NAME, 0);
	journal->broken = true;
	return false;
}

op_journal *op_journal_create(int dir, const op_session *session, GError **error)
{
	g_autoptr(op_journal) journal = g_new0(op_journal, 1);

	journal->session = session;
	journal->fd = -1;
	journal->dir = op_make_directory(dir, OP_JOURNAL_DIRECTORY, 0755, error);
	if (journal->dir < 0 || !write_afresh(journal, NULL, error))
		return NULL;
	return g_steal_pointer(&journal);
}

bool op_journal_flush(op_journal *journal, GError **error)
{
	return journal->broken ? write_afresh(journal, NULL, error) :
				 append_chunk(journal, NULL, error);
}

bool op_journal_close(op_journal *journal, GHashTable *stamps, GError **error)
{
	bool repetitive =
		journal->written.bytes > WORTH_COMPACTING &&
		journal->written.count_entries > 2 * (uint64_t)journal->session->counts.len;

	if (!(journal->broken || repetitive ? write_afresh : append_chunk)(journal, stamps, error))
		return false;
	return !close(op_steal_fd(&journal->fd)) ||
	       op_fail_errno(error, "cannot write " OP_JOURNAL_PATH);
}

void op_journal_free(op_journal *journal)
{
	clear_written(&journal->written);
	op_close(&journal->fd);
	op_close(&journal->dir);
	g_free(journal);
}
