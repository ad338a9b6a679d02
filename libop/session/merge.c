#include "libop/session/session.h"

/* For each table of the other session, the id that each of its rows has in ours. */
struct id_maps {
	uint32_t first_run;
	uint32_t *events, *images, *symbols, *sites, *stacks, *tasks, *contexts;
};

static void merge_code(op_session *session, const op_session *other, const struct id_maps *ids)
{
	for (uint32_t i = 0; i < other->images.len; i++)
		ids->images[i] = op_session_add_image(session, other->images.rows[i]);
	for (uint32_t i = 0; i < other->symbols.len; i++) {
		struct op_session_symbol symbol = other->symbols.rows[i];

		symbol.image = ids->images[symbol.image];
		ids->symbols[i] = op_session_add_symbol(session, symbol);
	}
	for (uint32_t i = 0; i < other->sites.len; i++) {
		struct op_site site = other->sites.rows[i], *ours;

		site.image = ids->images[site.image];
		site.symbol = site.symbol == OP_NONE ? OP_NONE : ids->symbols[site.symbol];
		ours = op_table_get(&session->sites, &site);
		if (ours->symbol == OP_NONE && site.symbol != OP_NONE)
			*ours = site;
		ids->sites[i] = ours - session->sites.rows;
	}
	for (uint32_t i = 0; i < other->stacks.len; i++) {
		struct op_stack stack = other->stacks.rows[i];

		ids->stacks[i] = op_session_add_stack(
			session, stack.caller == OP_NONE ? OP_NONE : ids->stacks[stack.caller],
			ids->sites[stack.site]);
	}
}

static void merge_contexts(op_session *session, const op_session *other, const struct id_maps *ids)
{
	for (uint32_t i = 0; i < other->runs->len; i++)
		op_session_add_run(session, *op_session_run(other, i));
	for (uint32_t i = 0; i < other->events.len; i++)
		ids->events[i] = op_session_add_event(session, other->events.rows[i]);
	for (uint32_t i = 0; i < other->tasks.len; i++) {
		struct op_task task = other->tasks.rows[i];

		task.run += ids->first_run;
		ids->tasks[i] = op_session_add_task(session, task);
	}
	for (uint32_t i = 0; i < other->contexts.len; i++) {
		struct op_context context = other->contexts.rows[i];

		ids->contexts[i] = op_session_add_context(session, ids->events[context.event],
							  ids->tasks[context.task], context.cpu);
	}
}

void op_session_merge(op_session *session, const op_session *other)
{
	g_autofree uint32_t *events = g_new(uint32_t, other->events.len);
	g_autofree uint32_t *images = g_new(uint32_t, other->images.len);
	g_autofree uint32_t *symbols = g_new(uint32_t, other->symbols.len);
	g_autofree uint32_t *sites = g_new(uint32_t, other->sites.len);
	g_autofree uint32_t *stacks = g_new(uint32_t, other->stacks.len);
	g_autofree uint32_t *tasks = g_new(uint32_t, other->tasks.len);
	g_autofree uint32_t *contexts = g_new(uint32_t, other->contexts.len);
	const struct id_maps ids = {
		session->runs->len, events, images, symbols, sites, stacks, tasks, contexts,
	};

	merge_code(session, other, &ids);
	merge_contexts(session, other, &ids);
	for (uint32_t i = 0; i < other->counts.len; i++) {
		struct op_count count = other->counts.rows[i];

		count.context = contexts[count.context];
		count.stack = stacks[count.stack];
		op_session_count(session, count);
	}
	for (uint32_t i = 0; i < other->arcs.len; i++) {
		struct op_arc arc = other->arcs.rows[i];

		op_session_count_arc(session,
				     (struct op_arc){ contexts[arc.context], sites[arc.caller],
						      sites[arc.callee], 0, arc.samples });
	}
}
