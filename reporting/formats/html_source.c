#include "reporting/formats/html_source.h"

#include "reporting/source_text.h"

/* Source is included for the functions that have this share of some class, with their callees. */
#define HOT_SHARE 0.001
#define CONTEXT_LINES 5
#define LONGEST_LINE 400

/* A line of one function. */
struct place {
	const char *file;
	uint32_t line, frame;
	/* The key ends here. */
	uint32_t site; /* one that is on it */
	uint32_t seen; /* 1 + the last selected that it was counted for: recursion counts once */
};

struct place_cost {
	uint32_t place, series;
	/* The key ends here. */
	uint64_t self, total;
};

struct annotator {
	const op_flame *flame;
	op_profile *profile;
	OP_TABLE(struct place) places;
	OP_TABLE(struct place_cost) costs;
	uint32_t *place_of; /* for each site */
};

struct excerpt {
	op_source_text *source;
	bool *shown; /* by line number */
	char *change;
	uint32_t checked_image;
};

/* For each stack, the share of the selected samples that were taken in or below it. */
static double *share_stacks(const op_profile *profile)
{
	const struct op_stack *stacks = profile->session->stacks.rows;
	double *shares = g_new0(double, profile->session->stacks.len);

	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);

		shares[selected->stack] +=
			(double)selected->samples /
			(double)op_profile_class(profile, selected->class)->samples;
	}
	for (uint32_t i = profile->session->stacks.len; i-- > 0;)
		if (stacks[i].caller != OP_NONE)
			shares[stacks[i].caller] += shares[i];
	return shares;
}

static void find_places(struct annotator *annotator)
{
	op_profile *profile = annotator->profile;
	const op_session *session = profile->session;
	const uint32_t *frame_of = annotator->flame->frame_of;
	g_autofree double *shares = share_stacks(profile);
	g_autofree double *heat = g_new0(double, annotator->flame->frames.len);

	for (uint32_t i = 0; i < session->stacks.len; i++)
		if (shares[i] > 0)
			heat[frame_of[profile->function_of[session->stacks.rows[i].site]]] +=
				shares[i];
	for (uint32_t site = 0; site < session->sites.len; site++) {
		struct place place = { .frame = frame_of[profile->function_of[site]],
				       .site = site };
		struct op_source_line line = { 0 };

		if (place.frame != OP_NONE && heat[place.frame] >= HOT_SHARE)
			line = op_site_line(profile, site);
		place.file = op_session_intern(profile->session, line.file);
		place.line = line.line;
		annotator->place_of[site] =
			line.file ? op_table_intern(&annotator->places, &place) : OP_NONE;
	}
}

static void count_stack(struct annotator *annotator, unsigned index)
{
	const struct op_selected *selected = op_profile_selected(annotator->profile, index);
	const struct op_stack *stacks = annotator->profile->session->stacks.rows;

	for (uint32_t stack = selected->stack; stack != OP_NONE; stack = stacks[stack].caller) {
		struct place_cost *cost, key = { .place = annotator->place_of[stacks[stack].site],
						 .series = annotator->flame->series_of[index] };

		if (key.place == OP_NONE || annotator->places.rows[key.place].seen == index + 1)
			continue;
		annotator->places.rows[key.place].seen = index + 1;
		cost = op_table_get(&annotator->costs, &key);
		cost->total += selected->period;
		cost->self += stack == selected->stack ? selected->period : 0;
	}
}

static void free_excerpt(void *data)
{
	struct excerpt *excerpt = data;

	op_source_text_free(excerpt->source);
	g_free(excerpt->shown);
	g_free(excerpt->change);
	g_free(excerpt);
}

/* Most libraries have no source at hand, which the page says where it matters. */
static struct excerpt *new_excerpt(const char *path)
{
	g_autoptr(GPtrArray) ignored = g_ptr_array_new_with_free_func(g_free);
	char *none[] = { NULL };
	op_source_search search = { none, none, none, none };
	struct excerpt *excerpt = g_new0(struct excerpt, 1);

	excerpt->source = op_source_text_read(&search, path, ignored);
	excerpt->shown = g_new0(bool, excerpt->source->lines->len + 1);
	excerpt->checked_image = OP_NONE;
	return excerpt;
}

static void show_place(struct excerpt *excerpt, op_profile *profile, const struct place *place)
{
	const struct op_site *site = &profile->session->sites.rows[place->site];
	uint64_t last = MIN((uint64_t)place->line + CONTEXT_LINES, excerpt->source->lines->len);

	for (uint64_t line = MAX(place->line, CONTEXT_LINES) - CONTEXT_LINES; line <= last; line++)
		excerpt->shown[line] = true;
	if (excerpt->change || excerpt->checked_image == site->image)
		return;
	excerpt->checked_image = site->image;
	excerpt->change = op_source_text_change(excerpt->source, profile, site->image,
						op_site_line(profile, place->site).md5);
}

static void write_excerpt(op_json *json, const struct excerpt *excerpt)
{
	op_json_open(json, NULL, '{');
	op_json_string(json, "path", excerpt->source->path);
	op_json_bool(json, "found", excerpt->source->bytes);
	op_json_string(json, "change", excerpt->change);
	op_json_open(json, "lines", '[');
	for (unsigned number = 1; number <= excerpt->source->lines->len; number++) {
		const struct op_text_line *line = op_source_text_line(excerpt->source, number);
		g_autofree char *text = NULL;

		if (!excerpt->shown[number])
			continue;
		text = g_utf8_make_valid(line->text, (gssize)MIN(line->length, LONGEST_LINE));
		op_json_open(json, NULL, '[');
		op_json_number(json, NULL, number);
		op_json_string(json, NULL, text);
		op_json_close(json, ']');
	}
	op_json_close(json, ']');
	op_json_close(json, '}');
}

static void write_places(op_json *json, const struct annotator *annotator)
{
	g_autoptr(GPtrArray) excerpts = g_ptr_array_new_with_free_func(free_excerpt);
	OP_TABLE(const char *) files;

	op_table_init_set(&files, const char *);
	op_json_open(json, "places", '[');
	for (uint32_t i = 0; i < annotator->places.len; i++) {
		struct place *place = &annotator->places.rows[i];
		uint32_t file = op_table_intern(&files, &place->file);

		if (file == excerpts->len)
			g_ptr_array_add(excerpts, new_excerpt(place->file));
		show_place(excerpts->pdata[file], annotator->profile, place);
		op_json_numbers(json, place->frame, file, place->line);
	}
	op_json_close(json, ']');
	op_json_open(json, "files", '[');
	for (unsigned i = 0; i < excerpts->len; i++)
		write_excerpt(json, excerpts->pdata[i]);
	op_json_close(json, ']');
	op_table_clear(&files.base);
}

void op_write_hot_source(op_json *json, const op_flame *flame)
{
	op_profile *profile = flame->profiles[OP_AFTER];
	g_autofree uint32_t *place_of = g_new(uint32_t, profile->session->sites.len);
	struct annotator annotator = { .flame = flame, .profile = profile, .place_of = place_of };

	op_table_init(&annotator.places, struct place, site);
	op_table_init(&annotator.costs, struct place_cost, self);
	find_places(&annotator);
	for (unsigned i = 0; annotator.places.len && i < profile->selected->len; i++)
		count_stack(&annotator, i);
	write_places(json, &annotator);
	op_json_open(json, "placeCosts", '[');
	for (uint32_t i = 0; i < annotator.costs.len; i++) {
		const struct place_cost *cost = &annotator.costs.rows[i];

		op_json_numbers(json, cost->place, cost->series, cost->self, cost->total);
	}
	op_json_close(json, ']');
	op_table_clear(&annotator.places.base);
	op_table_clear(&annotator.costs.base);
}
