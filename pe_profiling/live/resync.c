#include "pe_profiling/live/resync.h"

#include "pe_profiling/live/procfs.h"

void op_resync_clear(struct op_resync *resync)
{
	g_clear_pointer(&resync->current, g_hash_table_unref);
	g_clear_pointer(&resync->wanted, g_array_unref);
	g_clear_pointer(&resync->held, g_hash_table_unref);
	g_clear_pointer(&resync->strings, g_string_chunk_free);
}

static void start_over(struct op_resync *resync)
{
	op_resync_clear(resync);
	resync->current = g_hash_table_new(NULL, NULL);
	resync->wanted = g_array_new(false, false, sizeof(uint32_t));
	resync->held = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	resync->strings = g_string_chunk_new(PATH_MAX);
}

void op_resync_follow(struct op_resync *resync, const struct op_record *record)
{
	void *pid = GUINT_TO_POINTER(record->pid);

	resync->now = record->time;
	if (op_record_loses_tasks(record)) {
		start_over(resync);
	} else if (!resync->current || !record->pid) {
		return;
	} else if (op_record_is_exec(record)) {
		g_hash_table_remove(resync->held, pid);
		g_hash_table_add(resync->current, pid);
	} else if (record->type == PERF_RECORD_FORK && record->pid != record->parent.pid) {
		g_hash_table_remove(resync->held, pid);
		g_hash_table_remove(resync->current, pid);
	} else if (op_record_is_mmap(record) && g_hash_table_remove(resync->held, pid)) {
		g_hash_table_remove(resync->current, pid);
	} else if (record->type == PERF_RECORD_SAMPLE && g_hash_table_add(resync->current, pid)) {
		g_array_append_val(resync->wanted, record->pid);
	}
}

static bool hold(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct op_resync *resync = data;
	struct op_record copy = *record;
	const char **text = op_record_is_mmap(record) ? &copy.mmap.path : &copy.comm;

	*text = g_string_chunk_insert(resync->strings, *text);
	g_array_append_val(g_hash_table_lookup(resync->held, GUINT_TO_POINTER(copy.pid)), copy);
	return true;
}

bool op_resync_read(struct op_resync *resync)
{
	if (!resync->wanted || !resync->wanted->len)
		return false;
	g_string_chunk_clear(resync->strings);
	for (unsigned i = 0; i < resync->wanted->len; i++) {
		uint32_t pid = g_array_index(resync->wanted, uint32_t, i);

		g_hash_table_insert(resync->held, GUINT_TO_POINTER(pid),
				    g_array_new(false, false, sizeof(struct op_record)));
		op_describe_process((int)pid, hold, resync, NULL);
	}
	g_array_set_size(resync->wanted, 0);
	return true;
}

bool op_resync_describe(struct op_resync *resync, op_record_sink *sink, void *data, GError **error)
{
	GHashTableIter each;
	void *records;

	for (g_hash_table_iter_init(&each, resync->held);
	     g_hash_table_iter_next(&each, NULL, &records); g_hash_table_iter_remove(&each)) {
		for (unsigned i = 0; i < ((GArray *)records)->len; i++) {
			struct op_record record =
				g_array_index((GArray *)records, struct op_record, i);

			record.time = resync->now;
			if (!sink(&record, data, error))
				return false;
		}
	}
	return true;
}
