#include "libop/event/generic.h"

#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name

static const struct op_generic_event events[] = {
	{ "cpu-clock", NULL, SOFTWARE(CPU_CLOCK), OP_CLOCK_DESCRIPTION },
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
	{ "instructions", NULL, HARDWARE(INSTRUCTIONS), "Instructions retired" },
	{ "cache-references", NULL, HARDWARE(CACHE_REFERENCES),
	  "Cache accesses, on most CPUs at the last level" },
	{ "cache-misses", NULL, HARDWARE(CACHE_MISSES),
	  "Cache misses, on most CPUs at the last level" },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS), "Branches retired" },
	{ "branch-misses", NULL, HARDWARE(BRANCH_MISSES), "Mispredicted branches" },
	{ "bus-cycles", NULL, HARDWARE(BUS_CYCLES), "Bus cycles" },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
	  "Cycles in which no instruction was issued" },
	{ "stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
	  "Cycles in which no instruction retired" },
	{ "ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "Cycles at the CPU's nominal speed" },
};

/* A word of a cache event's name.  The first spelling is the usual one. */
struct word {
	const char *spellings[7];
	const char *meaning;
	/* A cache has the operations of a lower rank than its own: loads, prefetches, stores. */
	unsigned rank;
};

static const struct word caches[] = {
	[PERF_COUNT_HW_CACHE_L1D] = { { "L1-dcache", "l1-d", "l1d", "L1-data" },
				      "Level 1 data cache",
				      3 },
	[PERF_COUNT_HW_CACHE_L1I] = { { "L1-icache", "l1-i", "l1i", "L1-instruction" },
				      "Level 1 instruction cache",
				      2 },
	[PERF_COUNT_HW_CACHE_LL] = { { "LLC" }, "Last level cache", 3 },
	[PERF_COUNT_HW_CACHE_DTLB] = { { "dTLB", "d-tlb", "data-TLB" }, "Data TLB", 3 },
	[PERF_COUNT_HW_CACHE_ITLB] = { { "iTLB", "i-tlb", "instruction-TLB" },
				       "Instruction TLB",
				       1 },
	[PERF_COUNT_HW_CACHE_BPU] = { { "branch", "bpu", "btb", "bpc" }, "Branch predictor", 1 },
	[PERF_COUNT_HW_CACHE_NODE] = { { "node" }, "Local memory", 3 },
};

static const struct word operations[] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = { { "load", "loads", "read" }, "loads", 0 },
	[PERF_COUNT_HW_CACHE_OP_WRITE] = { { "store", "stores", "write" }, "stores", 2 },
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = { { "prefetch", "prefetches", "speculative-read",
						"speculative-load" },
					      "prefetches",
					      1 },
};

static const struct word results[] = {
	[PERF_COUNT_HW_CACHE_RESULT_ACCESS] = { { "refs", "reference", "ops", "access" }, "", 0 },
	[PERF_COUNT_HW_CACHE_RESULT_MISS] = { { "misses", "miss" }, " that missed", 0 },
};

static bool make_cache_event(unsigned cache, unsigned operation, unsigned result,
			     struct op_generic_event *event)
{
	const struct word *verb = &operations[operation];
	bool misses = result == PERF_COUNT_HW_CACHE_RESULT_MISS;

	*event = (struct op_generic_event){ .type = PERF_TYPE_HW_CACHE,
					    .config = cache | operation << 8 | result << 16 };
	g_snprintf(event->name, sizeof(event->name), "%s-%s%s", caches[cache].spellings[0],
		   misses ? verb->spellings[0] : verb->meaning, misses ? "-misses" : "");
	g_snprintf(event->description, sizeof(event->description), "%s %s%s", caches[cache].meaning,
		   verb->meaning, results[result].meaning);
	return verb->rank < caches[cache].rank;
}

/* Steps over one of @words and the dash after it.  Returns its index, or @otherwise. */
static unsigned take_word(const char **text, const struct word *words, unsigned count,
			  unsigned otherwise)
{
	for (unsigned i = 0; i < count; i++) {
		for (const char *const *spelling = words[i].spellings; *spelling; spelling++) {
			size_t length = strlen(*spelling);
			const char *end;

			if (g_ascii_strncasecmp(*text, *spelling, length) != 0)
				continue;
			end = *text + length;
			if (!*end || (*end == '-' && end[1])) {
				*text = end + !!*end;
				return i;
			}
		}
	}
	return otherwise;
}

static bool find_cache_event(const char *name, struct op_generic_event *found)
{
	unsigned cache = take_word(&name, caches, G_N_ELEMENTS(caches), G_N_ELEMENTS(caches));
	unsigned operation = take_word(&name, operations, G_N_ELEMENTS(operations), 0);
	unsigned result = take_word(&name, results, G_N_ELEMENTS(results), 0);

	return cache < G_N_ELEMENTS(caches) && !*name &&
	       make_cache_event(cache, operation, result, found);
}

bool op_generic_find(const char *name, struct op_generic_event *found)
{
	for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
		if (!g_ascii_strcasecmp(name, events[i].name) ||
		    (events[i].alias && !g_ascii_strcasecmp(name, events[i].alias))) {
			*found = events[i];
			return true;
		}
	}
	/* A cache's name alone could be an event of a CPU's table or a tracepoint's subsystem. */
	return strchr(name, '-') && find_cache_event(name, found);
}

void op_generic_list(uint32_t type, op_event_visitor *visit, void *data)
{
	struct op_generic_event event;

	for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
		if (events[i].type == type)
			visit(events[i].name, events[i].alias, events[i].description, data);
	for (unsigned cache = 0; type == PERF_TYPE_HW_CACHE && cache < G_N_ELEMENTS(caches);
	     cache++)
		for (unsigned operation = 0; operation < G_N_ELEMENTS(operations); operation++)
			for (unsigned result = 0; result < G_N_ELEMENTS(results); result++)
				if (make_cache_event(cache, operation, result, &event))
					visit(event.name, NULL, event.description, data);
}
