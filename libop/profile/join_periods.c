/* For formats that add up runs: makes one event of those that differ only in their period. */
#include "libop/profile/private.h"

/* Which event a run has of those that differ only in their period. */
struct choice {
	uint32_t first, run;
	/* The key ends here. */
	uint32_t event;
};

/* For each event, whether it may be joined: the options ask for that, and it is selected. */
static bool *find_candidates(const op_profile *profile)
{
	const op_session *session = profile->session;
	bool *candidates = g_new0(bool, session->events.len);

	for (uint32_t i = 0; profile->options.joins_periods && i < session->contexts.len; i++)
		candidates[session->contexts.rows[i].event] |=
			op_profile_selects_context(profile, i);
	return candidates;
}

static uint32_t first_of_its_kind(const op_session *session, const bool *candidates, uint32_t id)
{
	const struct op_session_event *events = session->events.rows;

	for (uint32_t i = 0; candidates[id] && i < id; i++)
		if (candidates[i] && events[i].name == events[id].name &&
		    events[i].unit_mask == events[id].unit_mask)
			return i;
	return id;
}

/* A run that sampled at two periods at once would count twice, so those stay apart. */
void op_profile_join_periods(op_profile *profile)
{
	const op_session *session = profile->session;
	g_autofree bool *overlaps = g_new0(bool, session->events.len);
	g_autofree bool *candidates = find_candidates(profile);
	OP_TABLE(struct choice) choices;

	profile->event_of = g_new(uint32_t, session->events.len);
	for (uint32_t i = 0; i < session->events.len; i++)
		profile->event_of[i] = first_of_its_kind(session, candidates, i);
	op_table_init(&choices, struct choice, event);
	for (uint32_t i = 0; profile->options.joins_periods && i < session->contexts.len; i++) {
		const struct op_context *context = &session->contexts.rows[i];
		struct choice choice = { profile->event_of[context->event],
					 session->tasks.rows[context->task].run, context->event };

		overlaps[choice.first] |= op_table_get(&choices, &choice)->event != context->event;
	}
	op_table_clear(&choices.base);
	for (uint32_t i = 0; i < session->events.len; i++)
		if (overlaps[profile->event_of[i]])
			profile->event_of[i] = i;
}
