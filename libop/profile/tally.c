#include "libop/profile/tally.h"

bool op_share_reaches(uint64_t part, uint64_t whole, double threshold)
{
	return threshold <= 0 || (part && (double)part * 100 >= threshold * (double)whole);
}

bool op_profile_reaches(const op_profile *profile, const struct op_amount *counts, double threshold)
{
	for (unsigned i = 0; i < profile->classes->len; i++)
		if (op_share_reaches(counts[i].weight, op_class_total(profile, i).weight,
				     threshold))
			return true;
	return false;
}

void op_tally_init(op_tally *tally, unsigned classes)
{
	op_table_init_set(&tally->keys, struct op_tally_key);
	tally->counts = g_array_new(false, true, classes * sizeof(struct op_amount));
	tally->classes = classes;
}

void op_tally_clear(op_tally *tally)
{
	op_table_clear(&tally->keys.base);
	g_clear_pointer(&tally->counts, g_array_unref);
}

uint32_t op_tally_add(op_tally *tally, uint64_t major, uint64_t minor, unsigned class,
		      struct op_amount amount)
{
	struct op_tally_key key = { major, minor };
	uint32_t id = op_table_intern(&tally->keys, &key);

	if (id == tally->counts->len)
		g_array_set_size(tally->counts, id + 1);
	op_amount_add(&g_array_index(tally->counts, struct op_amount,
				     (size_t)id * tally->classes + class),
		      amount);
	return id;
}
