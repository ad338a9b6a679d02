/* For formats that have no place for periods: makes counts of samples proportional to cost. */
#include "libop/profile/private.h"

struct dealer {
	uint64_t samples, period; /* of the event */
	uint64_t samples_dealt, period_seen;
};

/* Rounds the running sum and not each share, so that many small shares do not vanish. */
static uint64_t deal(struct dealer *dealer, uint64_t period)
{
	uint64_t before = dealer->samples_dealt;

	dealer->period_seen += period;
	dealer->samples_dealt =
		(uint64_t)((long double)dealer->period_seen / dealer->period * dealer->samples +
			   0.5L);
	return dealer->samples_dealt - before;
}

static uint32_t event_of(const op_profile *profile, const struct op_count *count)
{
	return profile->event_of[profile->session->contexts.rows[count->context].event];
}

void op_profile_even_periods(op_profile *profile)
{
	op_session *session = profile->session;
	g_autofree struct dealer *dealers = g_new0(struct dealer, session->events.len);
	struct op_count *counts = session->counts.rows, *end = counts + session->counts.len;

	for (const struct op_count *count = counts; count < end; count++) {
		struct dealer *dealer = &dealers[event_of(profile, count)];

		dealer->samples += count->samples;
		dealer->period += count->period;
	}
	for (struct op_count *count = counts; count < end; count++) {
		struct dealer *dealer = &dealers[event_of(profile, count)];

		if (dealer->period)
			count->samples = deal(dealer, count->period);
	}
}
