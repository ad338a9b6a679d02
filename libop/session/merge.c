#include "libop/session/merge.h"

/*
 * For each table of the other session, the id that each of its rows has in ours.  Rows for which
 * that is OP_NONE beforehand are left out.
 */
struct id_maps {
	uint32_t *runs, *events, *images, *symbols, *sites, *stacks, *tasks, *contexts;
};

static void merge_code(op_session *session, const op_session *other, const struct id_maps *ids)
{
	for (uint32_t i = 0; i < other->images.len; i++)
		if (ids->images[i] != OP_NONE)
			ids->images[i] = op_session_add_image(session, other->images.rows[i]);
	for (uint32_t i = 0; i < other->symbols.len; i++) {
		struct op_session_symbol symbol = other->symbols.rows[i];

		if (ids->symbols[i] == OP_NONE)
			continue;
		symbol.image = ids->images[symbol.image];
		ids->symbols[i] = op_session_add_symbol(session, symbol);
	}
	for (uint32_t i = 0; i < other->bodies.len; i++) {
		struct op_session_body body = other->bodies.rows[i];

		if (ids->symbols[body.symbol] != OP_NONE)
			op_session_add_body(session, ids->symbols[body.symbol], body.bytes,
					    body.size);
	}
	for (uint32_t i = 0; i < other->sites.len; i++) {
		struct op_site site = other->sites.rows[i], *ours;

		if (ids->sites[i] == OP_NONE)
			continue;
		site.image = ids->images[site.image];
		site.symbol = site.symbol == OP_NONE ? OP_NONE : ids->symbols[site.symbol];
		ours = op_table_get(&session->sites, &site);
		if (ours->symbol == OP_NONE && site.symbol != OP_NONE)
			*ours = site;
		ids->sites[i] = ours - session->sites.rows;
	}
	for (uint32_t i = 0; i < other->stacks.len; i++) {
		struct op_stack stack = other->stacks.rows[i];

		if (ids->stacks[i] == OP_NONE)
			continue;
		ids->stacks[i] = op_session_add_stack(
			session, stack.caller == OP_NONE ? OP_NONE : ids->stacks[stack.caller],
			ids->sites[stack.site]);
	}
}

static void merge_contexts(op_session *session, const op_session *other, const struct id_maps *ids)
{
	for (uint32_t i = 0; i < other->runs->len; i++)
		if (ids->runs[i] != OP_NONE)
			ids->runs[i] = op_session_add_run(session, *op_session_run(other, i));
	for (uint32_t i = 0; i < other->events.len; i++)
		if (ids->events[i] != OP_NONE)
			ids->events[i] = op_session_add_event(session, other->events.rows[i]);
	for (uint32_t i = 0; i < other->tasks.len; i++) {
		struct op_task task = other->tasks.rows[i];

		if (ids->tasks[i] == OP_NONE)
			continue;
		task.run = ids->runs[task.run];
		ids->tasks[i] = op_session_add_task(session, task);
	}
	for (uint32_t i = 0; i < other->contexts.len; i++) {
		struct op_context context = other->contexts.rows[i];

		if (ids->contexts[i] == OP_NONE)
			continue;
		ids->contexts[i] = op_session_add_context(session, ids->events[context.event],
							  ids->tasks[context.task], context.cpu);
	}
}

static uint32_t *new_map(uint32_t length, bool all)
{
	uint32_t *map = g_new(uint32_t, length);

	for (uint32_t i = 0; i < length; i++)
		map[i] = all ? 0 : OP_NONE;
	return map;
}

static void keep_context(const op_session *other, const struct id_maps *ids, uint32_t id)
{
	const struct op_context *context = &other->contexts.rows[id];

	ids->contexts[id] = ids->events[context->event] = ids->tasks[context->task] = 0;
	ids->runs[other->tasks.rows[context->task].run] = 0;
}

static void keep_site(const op_session *other, const struct id_maps *ids, uint32_t id)
{
	const struct op_site *site = &other->sites.rows[id];

	ids->sites[id] = ids->images[site->image] = 0;
	if (site->symbol != OP_NONE)
		ids->symbols[site->symbol] = ids->images[other->symbols.rows[site->symbol].image] =
			0;
}

static void keep_part(const op_session *other, const struct id_maps *ids,
		      const struct op_session_part *part)
{
	for (uint32_t i = 0; i < other->counts.len; i++) {
		if (!part->counts[i])
			continue;
		keep_context(other, ids, other->counts.rows[i].context);
		for (uint32_t stack = other->counts.rows[i].stack;
		     stack != OP_NONE && ids->stacks[stack] == OP_NONE;
		     stack = other->stacks.rows[stack].caller) {
			ids->stacks[stack] = 0;
			keep_site(other, ids, other->stacks.rows[stack].site);
		}
	}
	for (uint32_t i = 0; i < other->arcs.len; i++) {
		if (!part->arcs[i])
			continue;
		keep_context(other, ids, other->arcs.rows[i].context);
		keep_site(other, ids, other->arcs.rows[i].caller);
		keep_site(other, ids, other->arcs.rows[i].callee);
	}
}

static void merge_samples(op_session *session, const op_session *other, const struct id_maps *ids,
			  const struct op_session_part *part)
{
	for (uint32_t i = 0; i < other->counts.len; i++) {
		struct op_count count = other->counts.rows[i];

		count.context = ids->contexts[count.context];
		count.stack = ids->stacks[count.stack];
		if (!part || part->counts[i])
			op_session_count(session, count);
	}
	for (uint32_t i = 0; i < other->arcs.len; i++) {
		struct op_arc arc = other->arcs.rows[i];

		arc.context = ids->contexts[arc.context];
		arc.caller = ids->sites[arc.caller];
		arc.callee = ids->sites[arc.callee];
		if (!part || part->arcs[i])
			op_session_count_arc(session, arc);
	}
}

void op_session_merge_part(op_session *session, const op_session *other,
			   const struct op_session_part *part)
{
	g_autofree uint32_t *runs = new_map(other->runs->len, !part);
	g_autofree uint32_t *events = new_map(other->events.len, !part);
	g_autofree uint32_t *images = new_map(other->images.len, !part);
	g_autofree uint32_t *symbols = new_map(other->symbols.len, !part);
	g_autofree uint32_t *sites = new_map(other->sites.len, !part);
	g_autofree uint32_t *stacks = new_map(other->stacks.len, !part);
	g_autofree uint32_t *tasks = new_map(other->tasks.len, !part);
	g_autofree uint32_t *contexts = new_map(other->contexts.len, !part);
	const struct id_maps ids = {
		runs, events, images, symbols, sites, stacks, tasks, contexts
	};

	if (part)
		keep_part(other, &ids, part);
	merge_code(session, other, &ids);
	merge_contexts(session, other, &ids);
	merge_samples(session, other, &ids, part);
}

void op_session_merge(op_session *session, const op_session *other)
{
	op_session_merge_part(session, other, NULL);
}
