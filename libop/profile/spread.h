/* How evenly each function's samples are spread over the sessions that were added up. */
#pragma once

#include "libop/profile/profile.h"

struct op_spread {
	const char *app;
	uint64_t function;
	/* The key ends here. */
	uint64_t least, most; /* a session without the function has 0 */
	double mean;
	const char *slowest; /* the origin of the session that has the most */
	uint32_t sessions;   /* that have it */
};

typedef struct op_spreads {
	OP_TABLE(struct op_spread) rows;
} op_spreads;

/* Counts the sessions that have a selected event and task, and those that are empty. */
unsigned op_profile_count_sessions(const op_profile *profile);

/* All classes are added up, by cost; the figures are in samples of the first one's period. */
op_spreads *op_spreads_new(const op_profile *profile);
void op_spreads_free(op_spreads *spreads);

/* @function must have selected samples under @app. */
const struct op_spread *op_spreads_find(const op_spreads *spreads, const char *app,
					uint32_t function);
