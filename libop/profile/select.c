/* Which samples a specification selects, and the app that each is reported under. */
#include "libop/profile/private.h"

/* Globs are slow, and the same pair comes up again and again. */
struct verdict {
	const char *app, *image;
	const char *reported_app;
	bool known;
};

/* A journal knows the thread and CPU of a sample even where its classes do not tell them apart. */
bool op_profile_selects_context(const op_profile *profile, uint32_t id)
{
	const op_session *session = profile->session;
	const struct op_context *context = &session->contexts.rows[id];
	const struct op_session_event *event = &session->events.rows[context->event];
	const struct op_task *task = &session->tasks.rows[context->task];
	struct op_spec_context facts = { event->name, event->count, event->unit_mask,
					 task->tgid,  task->tid,    context->cpu };

	return op_spec_allows_context(profile->spec, facts);
}

const char *op_profile_app(const op_profile *profile, uint32_t context, uint32_t image)
{
	const char *app = op_context_task(profile->session, context)->app;
	const char *name = op_profile_image(profile, image)->name;

	if ((profile->options.exclude_dependent && app != name) ||
	    !op_spec_allows_images(profile->spec, app, name))
		return NULL;
	return profile->options.merge & OP_MERGE_LIB ? name : app;
}

void op_profile_select(op_profile *profile)
{
	const op_session *session = profile->session;
	g_autofree bool *wanted = g_new(bool, session->contexts.len);
	OP_TABLE(struct verdict) verdicts;

	for (uint32_t i = 0; i < session->contexts.len; i++)
		wanted[i] = op_profile_selects_context(profile, i);
	/* Most are wanted, and growing step by step would copy them all several times. */
	g_array_set_size(g_array_set_size(profile->selected, session->counts.len), 0);
	op_table_init(&verdicts, struct verdict, reported_app);
	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		uint32_t site = session->stacks.rows[count->stack].site;
		uint32_t image = session->sites.rows[site].image;
		struct verdict key = { .app = op_context_task(session, count->context)->app,
				       .image = op_profile_image(profile, image)->name };
		struct verdict *verdict;

		if (!wanted[count->context] || !count->samples)
			continue;
		verdict = op_table_get(&verdicts, &key);
		if (!verdict->known)
			verdict->reported_app = op_profile_app(profile, count->context, image);
		verdict->known = true;
		if (verdict->reported_app) {
			struct op_selected selected = {
				verdict->reported_app, OP_NONE, count->context,
				count->stack,	       site,	count->samples,
				count->period,
			};

			g_array_append_val(profile->selected, selected);
		}
	}
	op_table_clear(&verdicts.base);
}
