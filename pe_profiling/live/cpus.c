#include "pe_profiling/live/cpus.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include "libop/event/event.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/text.h"

#define ONLINE_CPUS "/sys/devices/system/cpu/online"
#define PRESENT_CPUS "/sys/devices/system/cpu/present"

struct op_cpu_watch {
	GArray *covered, *named;
	const GArray *wanted;
	bool whole_cpus;
};

GArray *op_online_cpus(GError **error)
{
	g_autoptr(GString) text = op_read_file(AT_FDCWD, ONLINE_CPUS, NULL);
	/* A chroot may have no /sys. */
	g_autofree char *guess =
		text ? NULL : g_strdup_printf("0-%ld", sysconf(_SC_NPROCESSORS_CONF) - 1);
	GArray *cpus = op_parse_ranges(text ? text->str : guess, OP_MOST_CPUS);

	if (!cpus)
		op_set_error(error, OP_ERROR_CORRUPT, ONLINE_CPUS " is not a list of CPUs");
	return cpus;
}

void op_add_allowed_cpus(GArray *cpus)
{
	cpu_set_t allowed[OP_MOST_CPUS / CPU_SETSIZE];

	if (sched_getaffinity(0, sizeof(allowed), allowed))
		return;
	for (int cpu = 0; cpu < OP_MOST_CPUS; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(allowed), allowed) && !op_has_number(cpus, cpu))
			g_array_append_val(cpus, cpu);
}

void op_add_offline_cpus(GArray *cpus)
{
	g_autoptr(GString) text = op_read_file(AT_FDCWD, PRESENT_CPUS, NULL);
	g_autoptr(GArray) present = text ? op_parse_ranges(text->str, OP_MOST_CPUS) : NULL;

	for (unsigned i = 0; present && i < present->len; i++)
		if (!op_has_number(cpus, g_array_index(present, int, i)))
			g_array_append_val(cpus, g_array_index(present, int, i));
}

op_cpu_watch *op_cpu_watch_new(const GArray *covered, bool whole_cpus, const GArray *wanted)
{
	op_cpu_watch watch = { g_array_copy((GArray *)covered),
			       g_array_new(false, false, sizeof(int)), wanted, whole_cpus };

	return g_memdup2(&watch, sizeof(watch));
}

void op_cpu_watch_free(op_cpu_watch *watch)
{
	g_array_unref(watch->covered);
	g_array_unref(watch->named);
	g_free(watch);
}

static bool is_newly_missed(const op_cpu_watch *watch, int cpu)
{
	return !op_has_number(watch->covered, cpu) && !op_has_number(watch->named, cpu) &&
	       (!watch->wanted || op_has_number(watch->wanted, cpu));
}

char *op_cpu_watch_check(op_cpu_watch *watch)
{
	g_autoptr(GArray) online = op_online_cpus(NULL);
	g_autoptr(GString) list = g_string_new(NULL);

	if (!online)
		return NULL;
	for (unsigned i = watch->covered->len; watch->whole_cpus && i-- > 0;)
		if (!op_has_number(online, g_array_index(watch->covered, int, i)))
			g_array_remove_index_fast(watch->covered, i);
	for (unsigned i = 0; i < online->len; i++) {
		int cpu = g_array_index(online, int, i);

		if (!is_newly_missed(watch, cpu))
			continue;
		g_array_append_val(watch->named, cpu);
		g_string_append_printf(list, "%s%d", list->len ? "," : "", cpu);
	}
	return list->len ? g_strconcat(strchr(list->str, ',') ? "CPUs " : "CPU ", list->str, NULL) :
			   NULL;
}
