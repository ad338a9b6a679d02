#include "libop/session/session.h"

#include <inttypes.h>
#include <stdio.h>

#include "libutil/clock.h"

op_session *op_session_new(void)
{
	op_session *session = g_new(op_session, 1);

	session->runs = g_array_new(false, false, sizeof(struct op_run));
	op_table_init(&session->events, struct op_session_event, cpu_type);
	op_table_init(&session->images, struct op_session_image, name);
	op_table_init_set(&session->symbols, struct op_session_symbol);
	op_table_init_set(&session->bodies, struct op_session_body);
	op_table_init(&session->sites, struct op_site, address);
	op_table_init_set(&session->stacks, struct op_stack);
	op_table_init_set(&session->tasks, struct op_task);
	op_table_init_set(&session->contexts, struct op_context);
	op_table_init(&session->counts, struct op_count, samples);
	op_table_init(&session->arcs, struct op_arc, samples);
	session->strings = g_string_chunk_new(BUFSIZ);
	return session;
}

void op_session_free(op_session *session)
{
	g_array_unref(session->runs);
	op_table_clear(&session->events.base);
	op_table_clear(&session->images.base);
	op_table_clear(&session->symbols.base);
	op_table_clear(&session->bodies.base);
	op_table_clear(&session->sites.base);
	op_table_clear(&session->stacks.base);
	op_table_clear(&session->tasks.base);
	op_table_clear(&session->contexts.base);
	op_table_clear(&session->counts.base);
	op_table_clear(&session->arcs.base);
	g_string_chunk_free(session->strings);
	g_free(session);
}

const char *op_session_intern(op_session *session, const char *text)
{
	return g_string_chunk_insert_const(session->strings, text ? text : "");
}

uint32_t op_session_add_run(op_session *session, struct op_run run)
{
	run.command = op_session_intern(session, run.command);
	run.host = op_session_intern(session, run.host);
	run.kernel_release = op_session_intern(session, run.kernel_release);
	run.origin = op_session_intern(session, run.origin);
	g_array_append_val(session->runs, run);
	return session->runs->len - 1;
}

uint32_t op_session_add_event(op_session *session, struct op_session_event event)
{
	event.name = op_session_intern(session, event.name);
	event.description = op_session_intern(session, event.description);
	event.mask_description = op_session_intern(session, event.mask_description);
	return op_table_intern(&session->events, &event);
}

uint32_t op_session_add_image(op_session *session, struct op_session_image image)
{
	struct op_session_image *row;

	image.path = op_session_intern(session, image.path);
	if (image.kind == OP_IMAGE_ANONYMOUS && image.name) {
		image.name = op_session_intern(session, image.name);
	} else if (image.kind == OP_IMAGE_ANONYMOUS && image.end) {
		g_autofree char *name =
			g_strdup_printf("%s (tgid:%u range:0x%" PRIx64 "-0x%" PRIx64 ")",
					image.path, image.tgid, image.start, image.end);

		image.name = op_session_intern(session, name);
	} else {
		image.name = image.path;
	}
	row = op_table_get(&session->images, &image);
	row->naming = MIN(row->naming, image.naming);
	row->file_mtime = image.file_mtime ? image.file_mtime : row->file_mtime;
	return row - session->images.rows;
}

uint32_t op_session_add_symbol(op_session *session, struct op_session_symbol symbol)
{
	symbol.name = op_session_intern(session, symbol.name);
	return op_table_intern(&session->symbols, &symbol);
}

void op_session_add_body(op_session *session, uint32_t symbol, const void *bytes, uint32_t size)
{
	struct op_session_body body = { g_string_chunk_insert_len(session->strings, bytes, size),
					symbol, size };

	op_table_intern(&session->bodies, &body);
}

uint32_t op_session_add_task(op_session *session, struct op_task task)
{
	task.app = op_session_intern(session, task.app);
	task.name = op_session_intern(session, task.name);
	return op_table_intern(&session->tasks, &task);
}

uint32_t op_session_add_marker(op_session *session, const char *name)
{
	struct op_session_image row = { name, .kind = OP_IMAGE_ANONYMOUS,
					.naming = OP_NAMED_FULLY };
	uint32_t image = op_session_add_image(session, row);
	uint32_t site = op_session_add_site(session, image, 0, false);

	session->sites.rows[site].symbol =
		op_session_add_symbol(session, (struct op_session_symbol){ name, 0, image, 1 });
	return site;
}

void op_session_count(op_session *session, struct op_count count)
{
	struct op_count key = { count.context, count.stack, 0, 0 };
	struct op_count *row = op_table_get(&session->counts, &key);

	row->samples += count.samples;
	row->period += count.period;
}

void op_session_count_arc(op_session *session, struct op_arc arc)
{
	struct op_arc key = { arc.context, arc.caller, arc.callee, 0, 0 };

	op_table_get(&session->arcs, &key)->samples += arc.samples;
}

void op_session_image_identify(struct op_session_image *image, const struct op_identity *identity)
{
	image->build_id = identity->build_id;
	image->size = identity->build_id.size ? 0 : identity->size;
	image->mtime =
		identity->build_id.size ?
			0 :
			(int64_t)((uint64_t)identity->mtime * OP_SECOND + identity->mtime_fraction);
	image->file_mtime = identity->mtime;
}

struct op_identity op_session_image_identity(const struct op_session_image *image)
{
	return (struct op_identity){ image->build_id, image->size, image->mtime / OP_SECOND,
				     image->mtime % OP_SECOND };
}

void op_session_name_site(op_session *session, uint32_t site, op_image *code)
{
	struct op_site *row = &session->sites.rows[site];
	uint64_t running = op_image_address(code, row->key - row->is_return);
	struct op_symbol found;

	row->address = running + row->is_return;
	if (op_image_find_symbol(code, running, &found))
		row->symbol = op_session_add_symbol(
			session, (struct op_session_symbol){ found.name, found.address, row->image,
							     found.size });
}

void op_session_name_image(op_session *session, uint32_t image, op_image *code)
{
	for (uint32_t site = 0; site < session->sites.len; site++)
		if (session->sites.rows[site].image == image)
			op_session_name_site(session, site, code);
}

uint64_t *op_session_periods(const op_session *session)
{
	uint64_t *periods = g_new0(uint64_t, session->events.len);
	g_autofree uint64_t *samples = g_new0(uint64_t, session->events.len);

	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		uint32_t event = session->contexts.rows[count->context].event;

		samples[event] += count->samples;
		periods[event] += count->period;
	}
	for (uint32_t i = 0; i < session->events.len; i++) {
		const struct op_session_event *event = &session->events.rows[i];

		periods[i] = event->by_frequency ? periods[i] / MAX(samples[i], 1) : event->count;
	}
	return periods;
}
