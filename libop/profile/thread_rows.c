#include "libop/profile/thread_rows.h"

#include "libutil/error.h"
#include "libutil/sort.h"

static const struct op_task *task_of(const op_profile *profile, unsigned selected)
{
	return op_context_task(profile->session, op_profile_selected(profile, selected)->context);
}

bool op_profile_check_threads(const op_profile *profile, GError **error)
{
	for (unsigned i = 0; i < profile->selected->len; i++)
		if (task_of(profile, i)->tid == OP_ALL)
			return op_fail(error, OP_ERROR_INVALID,
				       "These sample files do not tell threads apart.\n"
				       "Record again with this operf, which always does.");
	return true;
}

/* Ids are used again in the next run.  The idle task shares its 0 with threads that are ending. */
static struct op_tally_key thread_key(const struct op_task *task)
{
	bool is_ending = !task->tid && !*task->name;

	return (struct op_tally_key){ (uint64_t)task->run << 1 | is_ending,
				      (uint64_t)task->tgid << 32 | task->tid };
}

static int compare_rows(const void *first, const void *second)
{
	const struct op_thread_row *a = first, *b = second;

	return a->counts->weight != b->counts->weight ?
		       OP_COMPARE(b->counts->weight, a->counts->weight) :
		       OP_COMPARE(a->task->tid, b->task->tid);
}

op_thread_rows *op_thread_rows_new(const op_profile *profile)
{
	op_thread_rows *rows = g_new(op_thread_rows, 1);

	rows->rows = g_array_new(false, false, sizeof(struct op_thread_row));
	op_tally_init(&rows->tally, profile->classes->len);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		struct op_thread_row row = { .task = task_of(profile, i) }, *known;
		struct op_tally_key key = thread_key(row.task);
		uint32_t id = op_tally_add(&rows->tally, key.major, key.minor, selected->class,
					   op_selected_amount(profile, selected));

		if (id == rows->rows->len)
			g_array_append_val(rows->rows, row);
		known = &g_array_index(rows->rows, struct op_thread_row, id);
		known->task = MAX(known->task, row.task);
	}
	for (unsigned i = 0; i < rows->rows->len; i++)
		g_array_index(rows->rows, struct op_thread_row, i).counts =
			op_tally_counts(&rows->tally, i);
	g_array_sort(rows->rows, compare_rows);
	return rows;
}

void op_thread_rows_free(op_thread_rows *rows)
{
	g_array_unref(rows->rows);
	op_tally_clear(&rows->tally);
	g_free(rows);
}
