#include "libop/profile/spread.h"

#include <math.h>

#include "libop/profile/private.h"

struct share {
	const char *origin;
	uint64_t row;
	double samples;
};

unsigned op_profile_count_sessions(const op_profile *profile)
{
	const op_session *session = profile->session;
	g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);

	for (uint32_t i = 0; i < session->runs->len; i++)
		g_hash_table_add(origins, (void *)op_session_run(session, i)->origin);
	for (uint32_t i = 0; i < session->contexts.len; i++)
		g_hash_table_remove(origins, op_context_run(session, i)->origin);
	for (uint32_t i = 0; i < session->contexts.len; i++)
		if (op_profile_selects_context(profile, i))
			g_hash_table_add(origins, (void *)op_context_run(session, i)->origin);
	return g_hash_table_size(origins);
}

/* How many samples of the first column cost as much as @selected. */
static double in_first_samples(const op_profile *profile, const struct op_selected *selected)
{
	const struct op_class *first = op_profile_class(profile, 0);
	double period = first->samples ? (double)first->period / (double)first->samples :
					 (double)first->count;

	return period > 0 ? (double)selected->period / period : (double)selected->samples;
}

static void add_share(struct op_spread *spread, const struct share *share, unsigned origins)
{
	uint64_t samples = (uint64_t)llround(share->samples);

	if (samples > spread->most || !spread->sessions) {
		spread->most = samples;
		spread->slowest = share->origin;
	}
	spread->least = spread->sessions++ ? MIN(spread->least, samples) : samples;
	spread->mean += share->samples / origins;
}

op_spreads *op_spreads_new(const op_profile *profile)
{
	unsigned origins = op_profile_count_sessions(profile);
	op_spreads *spreads = g_new(op_spreads, 1);
	OP_TABLE(struct share) shares;

	op_table_init(&spreads->rows, struct op_spread, least);
	op_table_init(&shares, struct share, samples);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		struct op_spread row = { .app = selected->app,
					 .function = profile->function_of[selected->site] };
		struct share share = { op_context_run(profile->session, selected->context)->origin,
				       op_table_intern(&spreads->rows, &row), 0 };

		op_table_get(&shares, &share)->samples += in_first_samples(profile, selected);
	}
	for (uint32_t i = 0; i < shares.len; i++)
		add_share(&spreads->rows.rows[shares.rows[i].row], &shares.rows[i], origins);
	for (uint32_t i = 0; i < spreads->rows.len; i++)
		if (spreads->rows.rows[i].sessions < origins)
			spreads->rows.rows[i].least = 0;
	op_table_clear(&shares.base);
	return spreads;
}

void op_spreads_free(op_spreads *spreads)
{
	op_table_clear(&spreads->rows.base);
	g_free(spreads);
}

const struct op_spread *op_spreads_find(const op_spreads *spreads, const char *app,
					uint32_t function)
{
	struct op_spread key = { .app = app, .function = function };

	return &spreads->rows.rows[op_table_find(&spreads->rows, &key)];
}
