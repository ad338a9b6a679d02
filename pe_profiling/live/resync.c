#include "pe_profiling/live/resync.h"

#include "pe_profiling/live/procfs.h"

void op_resync_clear(struct op_resync *resync)
{
	g_clear_pointer(&resync->current, g_hash_table_unref);
	g_clear_pointer(&resync->wanted, g_array_unref);
}

void op_resync_follow(struct op_resync *resync, const struct op_record *record)
{
	void *pid = GUINT_TO_POINTER(record->pid);

	if (op_record_loses_tasks(record)) {
		op_resync_clear(resync);
		resync->current = g_hash_table_new(NULL, NULL);
		resync->wanted = g_array_new(false, false, sizeof(record->pid));
	} else if (!resync->current || !record->pid) {
		return;
	} else if (op_record_is_exec(record)) {
		g_hash_table_add(resync->current, pid);
	} else if (record->type == PERF_RECORD_FORK && record->pid != record->parent.pid) {
		g_hash_table_remove(resync->current, pid);
	} else if (record->type == PERF_RECORD_SAMPLE && g_hash_table_add(resync->current, pid)) {
		g_array_append_val(resync->wanted, record->pid);
	}
}

bool op_resync_describe(struct op_resync *resync, op_record_sink *sink, void *data, GError **error)
{
	while (resync->wanted && resync->wanted->len) {
		int pid = g_array_index(resync->wanted, int, resync->wanted->len - 1);

		g_array_set_size(resync->wanted, resync->wanted->len - 1);
		if (!op_describe_processes(pid, sink, data, error))
			return false;
	}
	return true;
}
