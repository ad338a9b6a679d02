/* Adds up samples under keys of two words, with a count for each class. */
#pragma once

#include "libop/profile/profile.h"

/*
 * Samples are shown, but shares and ranks go by weight.  That is the same number unless the periods
 * of a class vary, as they do in frequency mode; then it is their sum.
 */
struct op_amount {
	uint64_t samples, weight;
};

static inline bool op_class_is_weighted(const struct op_class *class)
{
	return class->period && class->period != class->samples * class->count;
}

static inline struct op_amount op_class_amount(const op_profile *profile, unsigned class,
					       uint64_t samples, uint64_t period)
{
	bool weighted = op_class_is_weighted(op_profile_class(profile, class));

	return (struct op_amount){ samples, weighted ? period : samples };
}

static inline struct op_amount op_selected_amount(const op_profile *profile,
						  const struct op_selected *selected)
{
	return op_class_amount(profile, selected->class, selected->samples, selected->period);
}

static inline struct op_amount op_class_total(const op_profile *profile, unsigned index)
{
	const struct op_class *class = op_profile_class(profile, index);

	return op_class_amount(profile, index, class->samples, class->period);
}

static inline struct op_amount op_amount_add(struct op_amount *sum, struct op_amount more)
{
	return *sum = (struct op_amount){ sum->samples + more.samples, sum->weight + more.weight };
}

/* Whether @part is at least @threshold percent of @whole. */
bool op_share_reaches(uint64_t part, uint64_t whole, double threshold);

/* Whether @counts, one for each class, reach @threshold percent in any. */
bool op_profile_reaches(const op_profile *profile, const struct op_amount *counts,
			double threshold);

/* Samples, and what they cost: the sum of their periods. */
struct op_weight {
	uint64_t samples, period;
};

static inline struct op_weight op_selected_weight(const struct op_selected *selected)
{
	return (struct op_weight){ selected->samples, selected->period };
}

static inline void op_weight_add(struct op_weight *sum, struct op_weight more)
{
	sum->samples += more.samples;
	sum->period += more.period;
}

struct op_tally_key {
	uint64_t major, minor;
};

typedef struct op_tally {
	OP_TABLE(struct op_tally_key) keys;
	GArray *counts;
	unsigned classes;
} op_tally;

void op_tally_init(op_tally *tally, unsigned classes);
void op_tally_clear(op_tally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_tally, op_tally_clear)

/* Returns the id of the key; ids count up from 0. */
uint32_t op_tally_add(op_tally *tally, uint64_t major, uint64_t minor, unsigned class,
		      struct op_amount amount);

/* The pointer lasts until the next addition. */
static inline const struct op_amount *op_tally_counts(const op_tally *tally, uint32_t id)
{
	return &g_array_index(tally->counts, struct op_amount, (size_t)id * tally->classes);
}
