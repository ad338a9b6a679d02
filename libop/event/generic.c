#include "libop/event/generic.h"

#include "libop/event/cpu_type.h"

#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name

static const struct op_generic_event events[] = {
	{ "cpu-clock", NULL, SOFTWARE(CPU_CLOCK), "Nanoseconds on a CPU" },
	{ "task-clock", NULL, SOFTWARE(TASK_CLOCK), "Nanoseconds of the task's own run time" },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS), "Page faults" },
	{ "minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN), "Page faults served from memory" },
	{ "major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ), "Page faults that waited for a disk" },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES), "Switches to another task" },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS), "Moves to another CPU" },
	{ "alignment-faults", NULL, SOFTWARE(ALIGNMENT_FAULTS), "Unaligned accesses repaired" },
	{ "emulation-faults", NULL, SOFTWARE(EMULATION_FAULTS), "Instructions emulated" },
	{ "cgroup-switches", NULL, SOFTWARE(CGROUP_SWITCHES), "Switches to another cgroup" },
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "CPU cycles" },
};

const struct op_generic_event *op_generic_event_find(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
		if (!g_ascii_strcasecmp(name, events[i].name) ||
		    (events[i].alias && !g_ascii_strcasecmp(name, events[i].alias)))
			return &events[i];
	return NULL;
}

void op_generic_event_apply(const struct op_generic_event *generic, struct op_event *event)
{
	g_free(event->name);
	g_free(event->description);
	g_free(event->mask_description);
	event->name = g_strdup(generic->name);
	event->description = g_strdup(generic->description);
	event->mask_description = g_strdup("No unit mask");
	event->unit_mask = event->code = 0;
	event->cpu_type = OP_CPU_TIMER;
	event->attr.type = generic->type;
	event->attr.config = generic->config;
	event->counts_cycles =
		generic->type == PERF_TYPE_HARDWARE && generic->config == PERF_COUNT_HW_CPU_CYCLES;
}
