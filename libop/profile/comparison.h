/*
 * What each function cost before and after a change.  Cost is absolute, the sum of the samples'
 * periods, so that a program that got faster all over shows it.
 */
#pragma once

#include "libop/profile/symbol_rows.h"

enum op_side {
	OP_BEFORE,
	OP_AFTER,
	OP_SIDES
};

struct op_change {
	const char *name, *image; /* NULL in the total; the image is a base name */
	/* The key ends here. */
	struct op_weight sides[OP_SIDES];
	bool beyond_noise;
	bool is_unsure; /* luck does not explain it, but lost samples may */
};

typedef struct op_comparison {
	op_profile *profiles[OP_SIDES];
	struct op_change total;
	OP_TABLE(struct op_change) changes; /* of self cost; callers are there too */
	uint32_t *change_of[OP_SIDES];	    /* for each function of each profile */
	/*
	 * A change is noise up to this times the square root of the true cost.  That is taken as
	 * the mean of both sides, but as no less than the side with the shorter period, because the
	 * other may have seen nothing.
	 */
	double noise_factor;
	enum op_side finer_side; /* OP_SIDES if the periods are equal */
	uint64_t lost[OP_SIDES]; /* the cost of the samples that each side lost */
	GStringChunk *strings;
} op_comparison;

/* Fails, in the name of @option, unless all classes have the event of @model, at any period. */
bool op_profile_check_event(const op_profile *profile, const struct op_class *model,
			    const char *option, GError **error);

/*
 * Pairs functions by name and the base name of their image, so the builds may differ.  Both
 * profiles must have functions and outlive the result.  Fails unless all is of one event.
 */
op_comparison *op_comparison_new(op_profile *before, op_profile *after, GError **error);
void op_comparison_free(op_comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_comparison, op_comparison_free)

/* Whether two costs differ by more than the luck of sampling and lost samples explain. */
bool op_comparison_is_beyond_noise(const op_comparison *comparison,
				   const struct op_weight sides[OP_SIDES]);

/* The total as it would be if all that the later side lost belonged to it. */
struct op_change op_comparison_worst_total(const op_comparison *comparison);

/* After less before, in the unit of the event, and that in percent: infinite for what is new. */
double op_change_amount(const struct op_change *change);
double op_change_percent(const struct op_change *change);

/* The keys that changes can be sorted by.  OP_SORT_SAMPLE puts the largest change first. */
#define OP_CHANGE_SORT_KEYS (1U << OP_SORT_SAMPLE | 1U << OP_SORT_IMAGE | 1U << OP_SORT_SYMBOL)

/* The changes with at least @threshold percent of either side's cost. */
GPtrArray *op_comparison_list(const op_comparison *comparison, double threshold,
			      const struct op_sort_order *order);

/* Takes the samples of all other changes out of both profiles.  The total stays that of all. */
void op_comparison_drop_below(const op_comparison *comparison, double threshold);
