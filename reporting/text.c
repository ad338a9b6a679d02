#include "reporting/text.h"

#include <inttypes.h>
#include <math.h>

#include "libop/event/cpu_type.h"
#include "libop/profile/tally.h"
#include "libutil/visible.h"

double op_percent(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole * 100 : 0;
}

op_number_text op_format_percent(double percent)
{
	op_number_text number = { "      0" };

	if (percent != 0)
		snprintf(number.text, sizeof(number.text), percent > 0.001 ? "%7.4f" : "%7.1e",
			 percent);
	if (g_str_has_prefix(number.text, "100."))
		number.text[OP_PERCENT_WIDTH] = '\0';
	return number;
}

op_number_text op_format_change(double percent)
{
	op_number_text number = op_format_percent(0);

	if (isinf(percent))
		g_strlcpy(number.text, percent > 0 ? "+++" : "---", sizeof(number.text));
	else if (percent != 0)
		snprintf(number.text, sizeof(number.text),
			 fabs(percent) > 0.001 ? "%+7.4f" : "%+7.1e", percent);
	return number;
}

/* Sample files call any event outside OProfile's tables a timer; a journal knows better. */
bool op_class_is_timer(op_profile *profile, const struct op_class *class)
{
	const char *event, *mask;

	return profile->session->events.rows[class->event].cpu_type == OP_CPU_TIMER &&
	       op_session_run(profile->session, class->run)->started == 0 &&
	       !op_class_describe(profile, class, &event, &mask);
}

static void write_event(FILE *out, op_profile *profile, const struct op_class *class,
			const char *prefix)
{
	const char *event = "no description", *mask = "no description";
	g_autofree char *line = NULL;

	op_class_describe(profile, class, &event, &mask);
	line = g_strdup_printf(
		"Counted %s events (%s) with a unit mask of 0x%02x (%s) count %" PRIu64,
		class->event_name, event, class->unit_mask, mask, class->count);
	fputs(prefix, out);
	op_put_visible(out, op_class_is_timer(profile, class) ?
				    "Profiling through timer interrupt" :
				    line);
	fputc('\n', out);
	if (op_class_is_weighted(class))
		fprintf(out,
			"%sIts periods vary, around %" PRIu64
			"; percentages are weighted by them\n",
			prefix, class->period / MAX(class->samples, 1));
}

static uint32_t axis_value(const op_profile *profile, const struct op_class *class)
{
	return profile->axes & OP_AXIS_CPU ? class->cpu :
	       profile->axes & OP_AXIS_TID ? class->tid :
					     class->tgid;
}

static op_number_text format_axis_value(const op_profile *profile, const struct op_class *class)
{
	op_number_text number = { "all" };

	if (axis_value(profile, class) != OP_ALL)
		snprintf(number.text, sizeof(number.text), "%u", axis_value(profile, class));
	return number;
}

static bool by_event(const op_profile *profile)
{
	return !profile->axes || profile->axes & OP_AXIS_EVENT;
}

void op_write_banner(FILE *out, op_profile *profile, const char *prefix)
{
	const struct op_class *first = op_profile_class(profile, 0);
	const struct op_run *run = op_session_run(profile->session, first->run);
	const struct op_cpu_type *type = op_cpu_type_by_number(run->cpu_type);

	fprintf(out, "%sCPU: %s", prefix, type ? type->pretty_name : "unknown");
	if (run->mhz > 0)
		fprintf(out, ", speed %g MHz (estimated)", run->mhz);
	fputc('\n', out);
	if (!by_event(profile))
		write_event(out, profile, first, prefix);
	for (unsigned i = 0; i < profile->classes->len; i++) {
		const struct op_class *class = op_profile_class(profile, i);

		if (by_event(profile))
			write_event(out, profile, class, prefix);
		else
			fprintf(out, "%s%s %s\n", prefix,
				profile->axes & OP_AXIS_CPU ? "Samples on CPU" :
				profile->axes & OP_AXIS_TID ? "Processes with a thread ID of" :
							      "Processes with a thread group ID of",
				format_axis_value(profile, class).text);
	}
}

char *op_class_label(const op_profile *profile, const struct op_class *class)
{
	g_autofree char *event = op_visible(class->event_name, "");

	if (by_event(profile))
		return g_strdup_printf("%s:%" PRIu64, event, class->count);
	return g_strdup_printf("%s:%s",
			       profile->axes & OP_AXIS_CPU ? "cpu" :
			       profile->axes & OP_AXIS_TID ? "tid" :
							     "tgid",
			       format_axis_value(profile, class).text);
}
