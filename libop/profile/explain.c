/* Says why a profile is empty. */
#include <inttypes.h>

#include "libop/event/event.h"
#include "libop/profile/private.h"
#include "libutil/clock.h"

#define MOST_LISTED 8
#define SAMPLES_WANTED 1000

/* The first few distinct values of something. */
struct values {
	const char *items[MOST_LISTED + 2];
	unsigned count;
};

/* @value must be interned. */
static void add_value(struct values *values, const char *value)
{
	for (unsigned i = 0; i < values->count; i++)
		if (values->items[i] == value)
			return;
	if (values->count < MOST_LISTED)
		values->items[values->count++] = value;
	else
		values->items[MOST_LISTED] = "...";
}

static char *join(const struct values *values)
{
	return g_strjoinv(", ", (char **)values->items);
}

static const char *number_text(op_session *session, uint64_t number)
{
	g_autofree char *text = number == OP_ALL ? NULL : g_strdup_printf("%" PRIu64, number);

	return op_session_intern(session, text ? text : "all (not told apart)");
}

/* What the term @tag compares with, in samples of @context in @image. */
static const char *value_of(op_session *session, enum op_spec_tag tag, uint32_t context_id,
			    uint32_t image)
{
	const struct op_context *context = &session->contexts.rows[context_id];
	const struct op_session_event *event = &session->events.rows[context->event];
	const struct op_task *task = &session->tasks.rows[context->task];

	switch (tag) {
	case OP_SPEC_APP:
		return task->app;
	case OP_SPEC_EVENT:
		return event->name;
	case OP_SPEC_COUNT:
		return number_text(session, event->count);
	case OP_SPEC_UNIT_MASK:
		return number_text(session, event->unit_mask);
	case OP_SPEC_CPU:
		return number_text(session, context->cpu);
	case OP_SPEC_TGID:
		return number_text(session, task->tgid);
	case OP_SPEC_TID:
		return number_text(session, task->tid);
	default:
		return session->images.rows[image].name;
	}
}

/* Whether the term @tag selects anything by itself.  If not, @held is what there is instead. */
static bool term_matches(const op_profile *profile, enum op_spec_tag tag, struct values *held)
{
	op_session *session = profile->session;
	op_spec term = { 0 };
	const op_profile trial = { .session = session, .spec = &term };

	term.items[tag] = profile->spec->items[tag];
	for (uint32_t i = 0; i < session->counts.len; i++) {
		const struct op_count *count = &session->counts.rows[i];
		uint32_t image = op_stack_site(session, count->stack)->image;

		if (op_profile_selects_context(&trial, count->context) &&
		    op_profile_app(&trial, count->context, image))
			return true;
		add_value(held, value_of(session, tag, count->context, image));
	}
	return false;
}

static char *describe_miss(const op_spec *spec, enum op_spec_tag tag, const struct values *held)
{
	GString *text = g_string_new(op_spec_tag_name(tag));
	g_autofree char *list = join(held);

	for (unsigned i = 0; i < spec->items[tag]->len; i++)
		g_string_append_printf(text, "%s%s",
				       i		   ? "," :
				       tag == OP_SPEC_NAME ? "" :
							     ":",
				       op_spec_item(spec, tag, i)->text);
	g_string_append_printf(text, " %s. The session holds: %s",
			       tag == OP_SPEC_NOT_IMAGE ? "excludes everything" : "matches nothing",
			       list);
	return g_string_free(text, false);
}

char *op_explain_no_selection(const op_profile *profile)
{
	for (int tag = 0; tag <= OP_SPEC_NAME; tag++) {
		struct values held = { 0 };

		if (profile->spec->items[tag] && !term_matches(profile, tag, &held))
			return describe_miss(profile->spec, tag, &held);
	}
	return g_strdup(
		profile->options.exclude_dependent ?
			"No samples are left once --exclude-dependent drops libraries and the "
			"kernel." :
			"Each term matches some samples, but no sample matches all of them.");
}

static uint64_t better_count(const struct op_session_event *event, int64_t duration)
{
	if (event->by_frequency)
		return event->count * 10;
	if (event->is_time)
		return MAX(MIN((uint64_t)duration / SAMPLES_WANTED, event->count / 10),
			   OP_SHORTEST_CLOCK_PERIOD);
	return MAX(event->count / 10, 1);
}

char *op_explain_no_samples(const op_session *session)
{
	const struct op_session_event *event = session->events.rows;
	const struct op_run *run;
	g_autofree char *advice = NULL;
	int64_t duration;
	uint64_t count;

	if (!session->runs->len || !session->events.len)
		return g_strdup("The session is empty. Run operf first, or give --session-dir.");
	run = op_session_last_run(session);
	if (!run->finished)
		return g_strdup_printf(
			"The recording of \"%s\" is unfinished, and has stored none.",
			run->command);
	duration = op_time_between(run->started, run->stopped);
	count = better_count(event, duration);
	if (event->by_frequency)
		advice = g_strdup_printf(", or sample %" PRIu64 " times a second", count);
	else if (count < event->count)
		advice = g_strdup_printf(", or shorten the period: operf --events=%s:%" PRIu64,
					 event->name, count);
	return g_strdup_printf(
		"No samples of %s were taken in the %.3f s that \"%s\" was recorded.\n"
		"Give it more work%s",
		event->name, (double)duration / 1e9, run->command, advice ? advice : ".");
}

/* The functions with samples of their own, or only those whose names contain one of @parts. */
static struct values sampled_functions(op_profile *profile, char *const *parts)
{
	struct values found = { 0 };

	for (unsigned i = 0; i < profile->selected->len && !found.items[MOST_LISTED]; i++) {
		const char *name = op_function_name(
			profile, profile->function_of[op_profile_selected(profile, i)->site]);
		bool similar = !parts;

		for (char *const *part = parts; part && *part; part++)
			similar |= !!strcasestr(name, *part);
		if (similar)
			add_value(&found, op_session_intern(profile->session, name));
	}
	return found;
}

char *op_explain_no_functions(op_profile *profile)
{
	GStrv included = profile->options.include_symbols;
	struct values found = sampled_functions(profile, included);
	g_autofree char *list = NULL;

	if (!found.count)
		found = sampled_functions(profile, NULL);
	list = join(&found);
	return g_strdup_printf(
		"warning: %s leaves no function with samples. Names are compared whole; "
		"the session holds: %s",
		included && *included ? "--include-symbols" : "--exclude-symbols", list);
}
