#include "pe_profiling/live/overlap.h"

/* How many threads have had an id. */
struct lives {
	uint64_t tid;
	uint32_t count;
};

struct owner {
	uint32_t tid, life, event, cpu;
	uint64_t id;
};

struct op_overlap {
	OP_TABLE(struct lives) lives;
	OP_TABLE(struct owner) owners;
};

op_overlap *op_overlap_new(void)
{
	op_overlap *overlap = g_new(op_overlap, 1);

	op_table_init(&overlap->lives, struct lives, count);
	op_table_init(&overlap->owners, struct owner, id);
	return overlap;
}

void op_overlap_free(op_overlap *overlap)
{
	op_table_clear(&overlap->lives.base);
	op_table_clear(&overlap->owners.base);
	g_free(overlap);
}

bool op_overlap_is_repeat(op_overlap *overlap, const struct op_record *record)
{
	struct lives key = { record->tid, 0 }, *lives = op_table_get(&overlap->lives, &key);
	struct owner first = { record->tid, lives->count, record->event, record->cpu, record->id };

	lives->count += record->type == PERF_RECORD_FORK;
	return record->type == PERF_RECORD_SAMPLE &&
	       op_table_get(&overlap->owners, &first)->id != record->id;
}
