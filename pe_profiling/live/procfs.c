#include "pe_profiling/live/procfs.h"

#include <fcntl.h>
#include <limits.h>

#include "libop/image/kernel_parts.h"
#include "libutil/clock.h"
#include "libutil/file.h"
#include "libutil/text.h"

#define MOST_PROCESS_SCANS 4

/* Reads a number, and steps over the character that ends it. */
static uint64_t take_number(char **text, unsigned base)
{
	uint64_t number = g_ascii_strtoull(*text, text, base);

	*text += **text != '\0';
	return number;
}

/* START-END PERMISSIONS OFFSET MAJOR:MINOR INODE PATH, in which only a newline is escaped. */
static struct op_mmap parse_mapping(char *line)
{
	struct op_mmap map = { .start = take_number(&line, 16) };

	map.length = take_number(&line, 16) - map.start;
	map.executable = strnlen(line, 4) == 4 && line[2] == 'x';
	line += strnlen(line, 4);
	map.offset = take_number(&line, 16);
	map.major = take_number(&line, 16);
	map.minor = take_number(&line, 16);
	map.inode = take_number(&line, 10);
	map.path = line += strspn(line, " ");
	while ((line = strstr(line, "\\012"))) {
		*line++ = '\n';
		memmove(line, line + 3, strlen(line + 3) + 1);
	}
	return map;
}

/* A thread that has ended has no mappings, be it the first or one that was listed just now. */
static GString *read_mappings(const GArray *tids, uint32_t *tid, char **program)
{
	for (unsigned i = 0; i < tids->len; i++) {
		int id = g_array_index(tids, int, i);
		g_autofree char *link = g_strdup_printf("/proc/%d/exe", id);
		g_autofree char *target = g_file_read_link(link, NULL);
		g_autoptr(GString) text = op_read_proc(id, "maps");

		if (text && text->len) {
			*tid = id;
			*program = g_steal_pointer(&target);
			return g_steal_pointer(&text);
		}
	}
	return NULL;
}

static bool describe_mappings(struct op_record record, const GArray *tids, op_record_sink *sink,
			      void *data, GError **error)
{
	g_autofree char *program = NULL;
	g_autoptr(GString) text = read_mappings(tids, &record.tid, &program);
	g_autoptr(GArray) maps = g_array_new(false, false, sizeof(struct op_mmap));
	char *rest = text ? text->str : NULL;

	for (char *line; (line = strsep(&rest, "\n"));) {
		struct op_mmap map = parse_mapping(line);

		/* The program comes first, as after an exec. */
		if (map.executable && strlen(map.path) < PATH_MAX)
			g_array_insert_val(maps, g_strcmp0(map.path, program) ? maps->len : 0, map);
	}
	record.type = PERF_RECORD_MMAP2;
	/* The record of any change that is in them must be older than they are. */
	record.time = op_now(CLOCK_MONOTONIC);
	for (unsigned i = 0; i < maps->len; i++) {
		record.mmap = g_array_index(maps, struct op_mmap, i);
		if (!sink(&record, data, error))
			return false;
	}
	return true;
}

bool op_describe_process(int pid, op_record_sink *sink, void *data, GError **error)
{
	g_autoptr(GArray) tids = op_list_threads(pid);
	struct op_record record = {
		.type = PERF_RECORD_COMM,
		.misc = PERF_RECORD_MISC_USER,
		.pid = pid,
		.time = op_now(CLOCK_MONOTONIC),
	};

	for (unsigned i = 0; i < tids->len; i++) {
		g_autofree char *file =
			g_strdup_printf("task/%d/comm", g_array_index(tids, int, i));
		g_autoptr(GString) name = op_read_proc(pid, file);

		if (!name || !name->len)
			continue;
		record.tid = g_array_index(tids, int, i);
		record.comm = g_string_truncate(name, name->len - 1)->str;
		if (!sink(&record, data, error))
			return false;
	}
	return describe_mappings(record, tids, sink, data, error);
}

static GArray *list_family(int pid)
{
	GArray *pids = g_array_new(false, false, sizeof(int));

	g_array_append_val(pids, pid);
	op_list_descendants(pid, pids);
	return pids;
}

/* A child that was forked before its parent was read may not be like it, so it is looked for. */
bool op_describe_family(int pid, op_record_sink *sink, void *data, GError **error)
{
	g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);

	for (unsigned scan = 0; scan < MOST_PROCESS_SCANS; scan++) {
		g_autoptr(GArray) pids = pid ? list_family(pid) : op_list_threads(0);
		unsigned before = g_hash_table_size(described);

		for (unsigned i = 0; i < pids->len; i++) {
			int member = g_array_index(pids, int, i);

			if (g_hash_table_add(described, GINT_TO_POINTER(member)) &&
			    !op_describe_process(member, sink, data, error))
				return false;
		}
		if (g_hash_table_size(described) == before)
			break;
	}
	return true;
}

bool op_describe_blocked(int pid, op_record_sink *sink, void *data, GError **error)
{
	g_autoptr(GArray) tids = op_list_threads(pid);
	struct op_record record = { PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT, .pid = pid };

	for (unsigned i = 0; i < tids->len; i++) {
		record.tid = g_array_index(tids, int, i);
		record.time = op_now(CLOCK_MONOTONIC);
		if (op_is_blocked((int)record.tid) && !sink(&record, data, error))
			return false;
	}
	return true;
}

bool op_describe_kernel(const char *path, uint64_t start, uint64_t size, op_record_sink *sink,
			void *data, GError **error)
{
	g_autoptr(GArray) modules = op_kernel_modules("/");
	struct op_record record = {
		.type = PERF_RECORD_MMAP2,
		.misc = PERF_RECORD_MISC_KERNEL,
		.mmap = { .start = start, .length = size, .path = path, .executable = true },
	};

	if (!sink(&record, data, error))
		return false;
	for (unsigned i = 0; i < modules->len; i++) {
		const struct op_kernel_part *module =
			&g_array_index(modules, struct op_kernel_part, i);

		record.mmap.path = module->name;
		record.mmap.start = module->start;
		record.mmap.length = module->size;
		if (!sink(&record, data, error))
			return false;
	}
	return true;
}
