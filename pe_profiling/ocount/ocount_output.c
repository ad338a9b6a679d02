#include "pe_profiling/ocount/ocount_output.h"

#include <inttypes.h>

#include "libutil/clock.h"
#include "libutil/visible.h"

#define EVENT_MARGIN 8
#define ID_WIDTH 10
#define COUNT_WIDTH 25
/* Below this share of the time, a counter was multiplexed. */
#define WHOLE_TIME 0.99

static const struct op_reading *reading_at(const GArray *readings, unsigned index)
{
	return &g_array_index(readings, struct op_reading, index);
}

static double share_counted(const struct op_reading *reading)
{
	return reading->running < reading->enabled ?
		       (double)reading->running / (double)reading->enabled :
		       1;
}

static bool needs_scaling(const GArray *readings)
{
	for (unsigned i = 0; i < readings->len; i++)
		if (reading_at(readings, i)->running &&
		    share_counted(reading_at(readings, i)) < WHOLE_TIME)
			return true;
	return false;
}

static void group_digits(GString *number)
{
	for (ssize_t at = (ssize_t)strcspn(number->str, ".") - 3; at > 0; at -= 3)
		g_string_insert_c(number, at, ',');
}

static GString *count_text(const struct op_reading *reading, bool scaled, bool brief)
{
	const struct op_event *event = reading->event;
	GString *text = g_string_new(NULL);
	long double count = reading->count; /* a double would round large counts */

	if (scaled && reading->running && !event->is_snapshot)
		count /= share_counted(reading);
	if (event->scale > 0 && event->scale != 1)
		g_string_printf(text, "%.*Lf", brief ? 6 : 2, count * event->scale);
	else
		g_string_printf(text, "%.0Lf", count);
	if (!brief)
		group_digits(text);
	if (!brief && event->unit)
		g_string_append_printf(text, " %s", event->unit);
	return text;
}

static void print_share(FILE *out, const struct op_reading *reading, bool scaled, const char *never)
{
	/* In an interval that the tasks sleep through, nothing is missed. */
	if (reading->running || (reading->ran_earlier && !reading->enabled))
		fprintf(out, "%.2f", scaled ? 100 * share_counted(reading) : 100);
	else
		fputs(never, out);
}

/* The terms of an event of a PMU have commas between them. */
static void print_csv_field(FILE *out, const char *text)
{
	g_autoptr(GString) quoted = g_string_new(text);

	g_string_replace(quoted, "\"", "\"\"", 0);
	fprintf(out, strpbrk(text, ",\"\n") ? "\"%s\"" : "%s", quoted->str);
}

static void print_id(FILE *out, int id, int width)
{
	if (id == OP_ANYWHERE)
		fprintf(out, "%-*s", width, "all");
	else
		fprintf(out, "%-*d", width, id);
}

static void print_brief(FILE *out, const GArray *readings, bool separate, bool scaled)
{
	for (unsigned i = 0; i < readings->len; i++) {
		const struct op_reading *reading = reading_at(readings, i);
		g_autofree char *label = op_event_label(reading->event);
		g_autoptr(GString) count = count_text(reading, scaled, true);

		if (separate) {
			print_id(out, reading->id, 0);
			fputc(',', out);
		}
		print_csv_field(out, label);
		fprintf(out, ",%s,", count->str);
		print_share(out, reading, scaled, separate ? "0" : "Event not counted");
		if (reading->event->unit) {
			fputc(',', out);
			print_csv_field(out, reading->event->unit);
		}
		fputc('\n', out);
	}
}

/* OProfile leaves room for the colon before a mask, but not for the one before the modes. */
static int event_width(const GArray *readings)
{
	size_t widest = 0;

	for (unsigned i = 0; i < readings->len; i++) {
		const struct op_event *event = reading_at(readings, i)->event;
		g_autofree char *label = op_event_label(event);

		widest = MAX(widest, strlen(label) + !event->given_mask - !!event->given_modes);
	}
	return (int)widest + EVENT_MARGIN;
}

static void print_table(FILE *out, const ocount_options *options, const GArray *readings,
			bool separate, bool scaled)
{
	g_autofree char *subject = op_visible(options->subject, "");
	int width = event_width(readings);

	fprintf(out, "Event counts (%s) for %s:\n\t%-*s", scaled ? "scaled" : "actual", subject,
		width, "Event");
	if (separate)
		fprintf(out, "%-*s", ID_WIDTH, options->separate_cpu ? "CPU" : "Task ID");
	fprintf(out, "%-*s%% time counted\n", COUNT_WIDTH, "Count");
	for (unsigned i = 0; i < readings->len; i++) {
		const struct op_reading *reading = reading_at(readings, i);
		g_autofree char *label = op_event_label(reading->event);
		g_autoptr(GString) count = count_text(reading, scaled, false);

		fprintf(out, "\t%-*s", width, label);
		if (separate)
			print_id(out, reading->id, ID_WIDTH);
		fprintf(out, "%-*s ", COUNT_WIDTH - 1, count->str);
		print_share(out, reading, scaled, "Event not counted");
		fputc('\n', out);
	}
}

static void print_readings(FILE *out, const ocount_options *options, const GArray *readings)
{
	bool separate = options->separate_cpu || options->separate_thread;

	if (options->brief)
		print_brief(out, readings, separate, needs_scaling(readings));
	else
		print_table(out, options, readings, separate, needs_scaling(readings));
}

static void print_duration(FILE *out, int64_t duration)
{
	int64_t tenths = (duration + OP_SECOND / 20) / (OP_SECOND / 10), minutes = tenths / 600;

	fputs("Events were actively counted for ", out);
	if (minutes)
		fprintf(out, " %" PRId64 " minute%s and ", minutes, minutes > 1 ? "s" : "");
	if (duration < OP_SECOND)
		fprintf(out, "%" PRId64 " nanoseconds.\n", duration);
	else
		fprintf(out, "%.1f seconds.\n", (double)(tenths % 600) / 10);
}

void ocount_print_total(FILE *out, const ocount_options *options, const GArray *readings,
			int64_t duration)
{
	fputc('\n', out);
	if (!options->brief)
		print_duration(out, duration);
	print_readings(out, options, readings);
}

void ocount_print_interval(FILE *out, const ocount_options *options, const GArray *readings,
			   int64_t now)
{
	fprintf(out, "\n%s%" PRId64,
		options->brief ? "timestamp," : "Current time (seconds since epoch): ",
		now / OP_SECOND);
	if (options->interval % OP_SECOND)
		fprintf(out, ".%d", (int)(now % OP_SECOND / (OP_SECOND / 10)));
	fputc('\n', out);
	print_readings(out, options, readings);
}
