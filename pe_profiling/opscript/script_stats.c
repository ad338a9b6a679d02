#include "pe_profiling/opscript/script_stats.h"

#include <inttypes.h>

#include "libutil/json.h"
#include "libutil/sort.h"

struct event_total {
	uint64_t samples, period;
};

struct stats {
	const op_recording *recording;
	op_tracker *tracker;
	GArray *events; /* of struct event_total */
	GArray *types;	/* of struct op_record_count, by type */
	uint64_t lost;
};

struct fact {
	const char *key, *text;
};

static bool count(const struct op_record *record, void *data, GError **error G_GNUC_UNUSED)
{
	struct stats *stats = data;

	op_tracker_follow(stats->tracker, record);
	if (record->type == PERF_RECORD_LOST || record->type == PERF_RECORD_LOST_SAMPLES)
		stats->lost += record->lost;
	if (record->type != PERF_RECORD_SAMPLE || record->event == OP_NONE)
		return true;
	if (record->event >= stats->events->len)
		g_array_set_size(stats->events, record->event + 1);
	g_array_index(stats->events, struct event_total, record->event).samples++;
	g_array_index(stats->events, struct event_total, record->event).period +=
		record->sample.period;
	return true;
}

static char *type_label(uint32_t type)
{
	const char *name = op_record_type_name(type);

	return name ? g_strdup(name) : g_strdup_printf("UNKNOWN_%u", type);
}

static void write_text(FILE *out, const struct stats *stats, const struct fact *facts)
{
	for (; facts->key; facts++)
		if (facts->text)
			fprintf(out, "%s: %s\n", facts->key, facts->text);
	fprintf(out, "lost samples: %" PRIu64 "\n\n%-18s %12s\n", stats->lost, "record", "count");
	for (unsigned i = 0; i < stats->types->len; i++) {
		struct op_record_count row = g_array_index(stats->types, struct op_record_count, i);
		g_autofree char *label = type_label(row.type);

		fprintf(out, "%-18s %12" PRIu64 "\n", label, row.count);
	}
	fprintf(out, "\n%12s %18s  %s\n", "samples", "period", "event");
	for (unsigned i = 0; i < stats->events->len; i++) {
		struct event_total total = g_array_index(stats->events, struct event_total, i);

		fprintf(out, "%12" PRIu64 " %18" PRIu64 "  %s\n", total.samples, total.period,
			op_layout_event(stats->recording->layout, i)->name);
	}
}

static void write_json(FILE *out, const struct stats *stats, const struct fact *facts)
{
	op_json json = { .out = out };

	op_json_open(&json, NULL, '{');
	for (; facts->key; facts++)
		op_json_string(&json, facts->key, facts->text);
	op_json_number(&json, "lost", stats->lost);
	op_json_open(&json, "records", '{');
	for (unsigned i = 0; i < stats->types->len; i++) {
		struct op_record_count row = g_array_index(stats->types, struct op_record_count, i);
		g_autofree char *label = type_label(row.type);

		op_json_number(&json, label, row.count);
	}
	op_json_close(&json, '}');
	op_json_open(&json, "events", '[');
	for (unsigned i = 0; i < stats->events->len; i++) {
		struct event_total total = g_array_index(stats->events, struct event_total, i);

		op_json_open(&json, NULL, '{');
		op_json_string(&json, "name", op_layout_event(stats->recording->layout, i)->name);
		op_json_number(&json, "samples", total.samples);
		op_json_number(&json, "period", total.period);
		op_json_close(&json, '}');
	}
	op_json_close(&json, ']');
	op_json_close(&json, '}');
	putc('\n', out);
}

static void write_stats(FILE *out, bool as_json, const struct stats *stats)
{
	const op_recording *recording = stats->recording;
	const struct fact facts[] = {
		{ "command", recording->info.command },
		{ "host", recording->info.host },
		{ "kernel", recording->info.kernel_release },
		{ "architecture", recording->architecture },
		{ "cpu", recording->cpu_name },
		{ NULL, NULL },
	};

	(as_json ? write_json : write_text)(out, stats, facts);
}

bool op_write_stats(FILE *out, bool as_json, op_intake *intake, op_tracker *tracker, GError **error)
{
	const op_recording *recording = intake->recording;
	g_autoptr(GArray) events = g_array_new(false, true, sizeof(struct event_total));
	g_autoptr(GArray) types = g_array_new(false, false, sizeof(struct op_record_count));
	struct stats stats = { recording, tracker, events, types, 0 };

	if (!op_intake_replay(intake, tracker, count, &stats, error))
		return false;
	g_array_set_size(events, recording->layout->events->len);
	g_array_append_vals(types, recording->counts.rows, recording->counts.len);
	op_sort_by_key(types->data, types->len, sizeof(struct op_record_count));
	write_stats(out, as_json, &stats);
	return true;
}
