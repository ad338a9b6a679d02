#include "libop/profile/spread.h"

struct share {
	const char *origin;
	uint64_t row;
	uint64_t samples;
};

static unsigned count_origins(const op_session *session)
{
	g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);

	for (uint32_t i = 0; i < session->runs->len; i++)
		g_hash_table_add(origins, (void *)op_session_run(session, i)->origin);
	return g_hash_table_size(origins);
}

static void add_share(struct op_spread *spread, const struct share *share, unsigned origins)
{
	if (share->samples > spread->most) {
		spread->most = share->samples;
		spread->slowest = share->origin;
	}
	spread->least = spread->sessions++ ? MIN(spread->least, share->samples) : share->samples;
	spread->mean += (double)share->samples / origins;
}

op_spreads *op_spreads_new(const op_profile *profile)
{
	const op_session *session = profile->session;
	unsigned origins = count_origins(session);
	op_spreads *spreads = g_new(op_spreads, 1);
	OP_TABLE(struct share) shares;

	op_table_init(&spreads->rows, struct op_spread, least);
	op_table_init(&shares, struct share, samples);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		uint32_t run =
			session->tasks.rows[session->contexts.rows[selected->context].task].run;
		struct op_spread row = { .app = selected->app,
					 .function = profile->function_of[selected->site] };
		struct share share = { op_session_run(session, run)->origin,
				       op_table_intern(&spreads->rows, &row), 0 };

		op_table_get(&shares, &share)->samples += selected->samples;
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
