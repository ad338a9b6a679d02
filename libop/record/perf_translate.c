/* Where perf's records mean something other than operf's, these become what operf would write. */
#include "libop/record/perf_private.h"
#include "libutil/text.h"

#define KERNEL_PREFIX "[kernel.kallsyms]"
/* A filter of the user's dropped these on purpose. */
#define MISC_LOST_SAMPLES_BPF (1 << 15)

void op_perf_translator_init(op_perf_translator *translator, op_recording *recording)
{
	*translator = (op_perf_translator){ .recording = recording };
	op_table_init(&translator->counters, struct op_counter_value, value);
}

void op_perf_translator_clear(op_perf_translator *translator)
{
	op_table_clear(&translator->counters.base);
}

static bool maps_kernel(const struct op_record *record)
{
	return op_record_is_mmap(record) && op_record_in_kernel(record) &&
	       g_str_has_prefix(record->mmap.path, KERNEL_PREFIX);
}

/* The path ends in the name of a symbol, whose address is the offset.  Old starts are arbitrary. */
void op_perf_find_kernel(op_recording *recording, const struct op_record *record)
{
	struct op_recorded_kernel *kernel = &recording->kernel;
	const struct op_mmap *map = &record->mmap;
	uint64_t end;

	if (!maps_kernel(record))
		return;
	end = map->start + MIN(map->length, UINT64_MAX - map->start);
	g_free(kernel->first_symbol);
	kernel->first_symbol = g_strdup(map->path + strlen(KERNEL_PREFIX));
	kernel->start = map->offset;
	kernel->size = map->offset && map->offset < end ? end - map->offset : 0;
	if (map->build_id.size)
		kernel->build_id = map->build_id;
}

/* perf gives "[name]", or the path of its file. */
static void name_module(const op_recording *recording, struct op_mmap *map)
{
	const char *path = map->path;
	const char *start = *path == '[' ? path + 1 : op_base_name(path);
	char *name = g_strdelimit(g_strndup(start, strcspn(start, "].")), "-", '_');

	g_hash_table_replace(recording->module_files, name, g_strdup(path));
	map->module_file = *path == '/' ? path : NULL;
	map->path = name;
}

static bool translate_mmap(op_perf_translator *translator, struct op_record record, GError **error)
{
	const op_recording *recording = translator->recording;
	const struct op_build_id *id = g_hash_table_lookup(recording->build_ids, record.mmap.path);

	if (op_misc_is_guest(record.misc))
		return true;
	if (id && !record.mmap.build_id.size)
		record.mmap.build_id = *id;
	if (maps_kernel(&record))
		record.mmap = (struct op_mmap){ .start = recording->kernel.start,
						.length = recording->kernel.size,
						.path = OP_KALLSYMS_PATH,
						.build_id = recording->kernel.build_id,
						.executable = true };
	else if (op_record_in_kernel(&record))
		name_module(recording, &record.mmap);
	return translator->sink(&record, translator->data, error);
}

/* Yields a sample for each counter that has moved, whose period is by how much. */
static bool translate_read(op_perf_translator *translator, struct op_record record,
			   const struct perf_event_attr *attr, GError **error)
{
	struct op_cursor cur = record.sample.read;
	uint64_t format = attr->read_format;
	bool is_group = format & PERF_FORMAT_GROUP;
	size_t times_size = sizeof(uint64_t) * (!!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
						!!(format & PERF_FORMAT_TOTAL_TIME_RUNNING));

	op_cursor_take(&cur, is_group ? sizeof(uint64_t) + times_size : 0);
	while (op_cursor_left(&cur)) {
		uint64_t value = op_cursor_u64(&cur);
		/* Each thread counts for itself in an inherited event. */
		struct op_counter_value key = { .tid = attr->inherit ? record.tid : 0 }, *counter;

		op_cursor_take(&cur, is_group ? 0 : times_size);
		key.id = record.id = op_cursor_u64(&cur);
		op_cursor_take(&cur, format & PERF_FORMAT_LOST ? sizeof(uint64_t) : 0);
		counter = op_table_get(&translator->counters, &key);
		record.event = op_layout_find_id(translator->recording->layout, key.id);
		record.sample.period = value >= counter->value ? value - counter->value : value;
		counter->value = value;
		if (record.sample.period && !translator->sink(&record, translator->data, error))
			return false;
	}
	return true;
}

bool op_perf_translate(const struct op_record *record, void *data, GError **error)
{
	op_perf_translator *translator = data;
	const struct perf_event_attr *attr = op_record_attr(translator->recording->layout, record);

	if (op_record_is_mmap(record))
		return translate_mmap(translator, *record, error);
	if (record->type == PERF_RECORD_SAMPLE && record->sample.read.size &&
	    attr->read_format & PERF_FORMAT_ID)
		return translate_read(translator, *record, attr, error);
	if (record->type == PERF_RECORD_LOST)
		translator->lost_in_rings += record->lost;
	if (record->type == PERF_RECORD_LOST_SAMPLES && record->misc & MISC_LOST_SAMPLES_BPF)
		return true;
	/* As it ends, perf asks each event what it lost: the same as the rings have reported. */
	if (record->type == PERF_RECORD_LOST_SAMPLES && !record->time &&
	    attr->read_format & PERF_FORMAT_LOST) {
		translator->lost_by_counters += record->lost;
		return true;
	}
	return translator->sink(record, translator->data, error);
}

/* A ring reports a loss only with its next record, so only the counter may know the last. */
bool op_perf_translator_finish(op_perf_translator *translator, GError **error)
{
	struct op_record rest = { .type = PERF_RECORD_LOST_SAMPLES, .cpu = OP_NONE };

	rest.lost = translator->lost_by_counters - translator->lost_in_rings;
	return translator->lost_by_counters <= translator->lost_in_rings ||
	       translator->sink(&rest, translator->data, error);
}
