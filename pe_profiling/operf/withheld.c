#include "pe_profiling/operf/withheld.h"

void op_withheld_follow(struct op_withheld *withheld, const struct op_record *record)
{
	void *pid = GUINT_TO_POINTER(record->pid);
	const char *name;

	if (!withheld->in_exec)
		withheld->in_exec = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (op_record_is_exec(record)) {
		g_hash_table_insert(withheld->in_exec, pid, g_strdup(record->comm));
	} else if (op_record_is_mmap(record)) {
		g_hash_table_remove(withheld->in_exec, pid);
	} else if (op_record_loses_tasks(record)) {
		g_hash_table_remove_all(withheld->in_exec);
	} else if (record->type == PERF_RECORD_EXIT && record->tid == record->pid &&
		   (name = g_hash_table_lookup(withheld->in_exec, pid))) {
		if (!withheld->count++)
			withheld->first_name = g_strdup(name);
		g_hash_table_remove(withheld->in_exec, pid);
	}
}

void op_withheld_clear(struct op_withheld *withheld)
{
	g_clear_pointer(&withheld->in_exec, g_hash_table_unref);
	g_clear_pointer(&withheld->first_name, g_free);
}
