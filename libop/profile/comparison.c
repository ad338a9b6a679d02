#include "libop/profile/comparison.h"

#include <math.h>
#include <stdio.h>

#include "libop/session/statistics.h"
#include "libutil/error.h"
#include "libutil/sort.h"
#include "libutil/text.h"

/* How often two runs of the same code may have anything at all marked, however many functions. */
#define FALSE_ALARM_RATE 0.001
/* It keeps the count of a damaged recording within 64 bits. */
#define MOST_LOST 0x1p62

/* The copies that an optimiser makes of a function come and go from build to build. */
static size_t length_before_clone(const char *name)
{
	static const char *const marks[] = { " [clone ", ".isra.",     ".constprop.", ".part.",
					     ".cold",	 ".lto_priv.", ".llvm." };
	size_t length = strlen(name);

	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
		const char *mark = g_strstr_len(name, (gssize)length, marks[i]);

		if (mark && (*marks[i] == ' ' || !strpbrk(mark, "( ")))
			length = mark - name;
	}
	return length;
}

/* The path of an anonymous region is its label, without the addresses that differ in every run. */
static const char *short_image_name(const op_profile *profile, uint32_t image)
{
	return op_base_name(op_profile_image(profile, image)->path);
}

static const char *only_app(const op_profile *profile)
{
	const char *app = op_profile_class(profile, 0)->app;

	for (unsigned i = 1; i < profile->classes->len; i++)
		if (op_profile_class(profile, i)->app != app)
			return NULL;
	return app;
}

static uint32_t find_change(op_comparison *comparison, enum op_side side, uint32_t id)
{
	op_profile *profile = comparison->profiles[side];
	const struct op_function *function = op_profile_function(profile, id);
	const char *image = short_image_name(profile, function->image);
	const char *name = op_function_name(profile, id);
	const char *successor = only_app(comparison->profiles[OP_AFTER]);
	g_autofree char *plain = g_strndup(name, length_before_clone(name));
	struct op_change key = { 0 };

	/* One program against one is the same program, even if it is called app.old. */
	if (successor && op_profile_image(profile, function->image)->name == only_app(profile))
		image = op_base_name(successor);
	key.image = g_string_chunk_insert_const(comparison->strings, image);
	key.name = g_string_chunk_insert_const(comparison->strings,
					       function->is_symbol ? plain : image);
	return op_table_intern(&comparison->changes, &key);
}

static void add_side(op_comparison *comparison, enum op_side side)
{
	const op_profile *profile = comparison->profiles[side];
	uint32_t *change_of = comparison->change_of[side] =
		g_new(uint32_t, profile->functions->len);

	for (uint32_t id = 0; id < profile->functions->len; id++)
		change_of[id] = find_change(comparison, side, id);
	for (unsigned i = 0; i < profile->selected->len; i++) {
		const struct op_selected *selected = op_profile_selected(profile, i);
		uint32_t change = change_of[profile->function_of[selected->site]];

		op_weight_add(&comparison->changes.rows[change].sides[side],
			      op_selected_weight(selected));
		op_weight_add(&comparison->total.sides[side], op_selected_weight(selected));
	}
}

bool op_profile_check_event(const op_profile *profile, const struct op_class *model,
			    const char *option, GError **error)
{
	for (unsigned i = 0; i < profile->classes->len; i++) {
		const struct op_class *class = op_profile_class(profile, i);

		if (strcmp(class->event_name, model->event_name) != 0 ||
		    class->mask_key != model->mask_key)
			return op_fail(
				error, OP_ERROR_INVALID,
				"%s compares one event, and here are %s (unit mask %u) and %s "
				"(%u).\nChoose one that all sessions have with event:NAME.",
				option, model->event_name, model->unit_mask, class->event_name,
				class->unit_mask);
	}
	return true;
}

/* A side that the filters left without samples was sampled too, presumably as the other was. */
static double mean_period(const op_comparison *comparison, enum op_side side)
{
	const struct op_weight *sides = comparison->total.sides;
	const struct op_weight *weight = &sides[sides[side].samples ? side : !side];

	return weight->samples ? (double)weight->period / (double)weight->samples : 0;
}

/*
 * If nothing changed, both sides sampled one true cost, each as a Poisson count: the variance of
 * an estimate is then that cost times its period.
 */
static void measure_noise(op_comparison *comparison)
{
	double before = mean_period(comparison, OP_BEFORE);
	double after = mean_period(comparison, OP_AFTER);
	/* A normal variable is beyond z with a chance below exp(-z^2 / 2); each row is one try. */
	double sigmas = sqrt(2 * log((comparison->changes.len + 1) / FALSE_ALARM_RATE));

	comparison->noise_factor = sigmas * sqrt(before + after);
	comparison->finer_side = before == after ? OP_SIDES : before < after ? OP_BEFORE : OP_AFTER;
	for (int side = 0; side < OP_SIDES; side++) {
		uint64_t lost = op_session_totals(comparison->profiles[side]->session).lost;

		comparison->lost[side] =
			(uint64_t)MIN((double)lost * mean_period(comparison, side), MOST_LOST);
	}
}

static bool is_beyond_luck(const op_comparison *comparison, const struct op_weight sides[OP_SIDES])
{
	double before = (double)sides[OP_BEFORE].period, after = (double)sides[OP_AFTER].period;
	double cost = (before + after) / 2;

	if (comparison->finer_side != OP_SIDES)
		cost = MAX(cost, (double)sides[comparison->finer_side].period);
	return fabs(after - before) > comparison->noise_factor * sqrt(cost);
}

static void judge(const op_comparison *comparison, struct op_change *change)
{
	change->beyond_noise = op_comparison_is_beyond_noise(comparison, change->sides);
	change->is_unsure = !change->beyond_noise && is_beyond_luck(comparison, change->sides);
}

op_comparison *op_comparison_new(op_profile *before, op_profile *after, GError **error)
{
	op_comparison *comparison;

	if (!op_profile_check_event(before, op_profile_class(after, 0), "--diff", error) ||
	    !op_profile_check_event(after, op_profile_class(after, 0), "--diff", error))
		return NULL;
	comparison = g_new0(op_comparison, 1);
	comparison->profiles[OP_BEFORE] = before;
	comparison->profiles[OP_AFTER] = after;
	comparison->strings = g_string_chunk_new(BUFSIZ);
	op_table_init(&comparison->changes, struct op_change, sides);
	add_side(comparison, OP_BEFORE);
	add_side(comparison, OP_AFTER);
	measure_noise(comparison);
	for (uint32_t i = 0; i < comparison->changes.len; i++)
		judge(comparison, &comparison->changes.rows[i]);
	judge(comparison, &comparison->total);
	return comparison;
}

void op_comparison_free(op_comparison *comparison)
{
	op_table_clear(&comparison->changes.base);
	g_free(comparison->change_of[OP_BEFORE]);
	g_free(comparison->change_of[OP_AFTER]);
	g_string_chunk_free(comparison->strings);
	g_free(comparison);
}

bool op_comparison_is_beyond_noise(const op_comparison *comparison,
				   const struct op_weight sides[OP_SIDES])
{
	enum op_side less = sides[OP_AFTER].period < sides[OP_BEFORE].period ? OP_AFTER : OP_BEFORE;
	struct op_weight closest[OP_SIDES] = { sides[OP_BEFORE], sides[OP_AFTER] };

	/* Losses come in bursts, so one function may have had them all. */
	closest[less].period +=
		MIN(comparison->lost[less], sides[!less].period - sides[less].period);
	return is_beyond_luck(comparison, closest);
}

struct op_change op_comparison_worst_total(const op_comparison *comparison)
{
	struct op_change worst = comparison->total;

	worst.sides[OP_AFTER].period += comparison->lost[OP_AFTER];
	worst.beyond_noise = is_beyond_luck(comparison, worst.sides);
	worst.is_unsure = false;
	return worst;
}

double op_change_amount(const struct op_change *change)
{
	return (double)change->sides[OP_AFTER].period - (double)change->sides[OP_BEFORE].period;
}

double op_change_percent(const struct op_change *change)
{
	double amount = op_change_amount(change);

	if (change->sides[OP_BEFORE].period)
		return 100 * amount / (double)change->sides[OP_BEFORE].period;
	return amount > 0 ? INFINITY : 0;
}

static int compare_changes(const void *first, const void *second, void *data)
{
	const struct op_change *a = *(void *const *)first, *b = *(void *const *)second;
	const struct op_sort_order *order = data;
	int result = 0;

	for (int i = 0; !result && i < OP_SORT_KEYS; i++) {
		if (order->keys[i] == OP_SORT_SAMPLE)
			result = OP_COMPARE(fabs(op_change_amount(b)), fabs(op_change_amount(a)));
		else if (order->keys[i] == OP_SORT_IMAGE)
			result = strcmp(a->image, b->image);
		else if (order->keys[i] == OP_SORT_SYMBOL)
			result = strcmp(a->name, b->name);
	}
	return order->reverse ? -result : result;
}

static bool reaches(const op_comparison *comparison, uint32_t change, double threshold)
{
	const struct op_weight *sides = comparison->changes.rows[change].sides;

	for (int side = 0; side < OP_SIDES; side++)
		if (sides[side].samples &&
		    op_share_reaches(sides[side].period, comparison->total.sides[side].period,
				     threshold))
			return true;
	return false;
}

GPtrArray *op_comparison_list(const op_comparison *comparison, double threshold,
			      const struct op_sort_order *order)
{
	GPtrArray *list = g_ptr_array_new();

	for (uint32_t i = 0; i < comparison->changes.len; i++)
		if (reaches(comparison, i, threshold))
			g_ptr_array_add(list, &comparison->changes.rows[i]);
	g_ptr_array_sort_with_data(list, compare_changes, (void *)order);
	return list;
}

void op_comparison_drop_below(const op_comparison *comparison, double threshold)
{
	for (int side = 0; side < OP_SIDES; side++) {
		op_profile *profile = comparison->profiles[side];
		g_autofree bool *stays = g_new(bool, profile->selected->len);

		for (unsigned i = 0; i < profile->selected->len; i++) {
			uint32_t function =
				profile->function_of[op_profile_selected(profile, i)->site];

			stays[i] = reaches(comparison, comparison->change_of[side][function],
					   threshold);
		}
		op_profile_keep(profile, stays);
	}
}
