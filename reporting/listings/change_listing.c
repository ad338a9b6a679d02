/* opreport --diff as text. */
#include <inttypes.h>
#include <math.h>

#include "libop/profile/comparison.h"
#include "libop/profile/spread.h"
#include "libutil/clock.h"
#include "libutil/visible.h"
#include "reporting/listings/listing.h"
#include "reporting/terminal.h"

#define IMAGE_HEADING "image name"
#define IMAGE_WIDTH 24
#define WIDEST_IMAGE 42

static bool in_time(const op_comparison *comparison)
{
	const op_profile *after = comparison->profiles[OP_AFTER];

	return op_class_is_time(after, op_profile_class(after, 0));
}

static void write_side(FILE *out, const char *title, const op_comparison *comparison,
		       enum op_side side)
{
	const op_profile *profile = comparison->profiles[side];
	const struct op_run *run =
		op_session_run(profile->session, op_profile_class(profile, 0)->run);
	unsigned sessions = op_profile_count_sessions(profile);
	g_autofree char *command = op_visible(run->command, "");
	g_autofree char *origin = op_visible(run->origin, "");

	fprintf(out, "%-7s %" PRIu64 " samples in %s", title, comparison->total.sides[side].samples,
		origin);
	if (sessions > 1)
		fprintf(out, " and %u more", sessions - 1);
	fprintf(out, "%s%s\n", *command ? ": " : "", command);
}

static const char *verdict(const op_comparison *comparison, const struct op_change *change)
{
	if (!change->beyond_noise)
		return change->is_unsure ? "unsure" : "noise";
	if (in_time(comparison))
		return op_change_amount(change) > 0 ? "slower" : "faster";
	return op_change_amount(change) > 0 ? "more" : "fewer";
}

static void write_change(FILE *out, const struct op_listing_options *options, int image_width,
			 const struct op_change *change)
{
	const op_comparison *comparison = options->comparison;
	g_autofree char *image = op_visible(change->name ? change->image : "", "");
	g_autofree char *name = op_visible(change->name ? change->name : "(total)", "");
	bool coloured = options->on_terminal && change->beyond_noise;
	double unit = in_time(comparison) ? (double)OP_MILLISECOND : 1;
	double percent = op_change_percent(change);
	int decimals = in_time(comparison) ? 2 : 0;

	for (int side = 0; side < OP_SIDES; side++)
		fprintf(out, "%13.*f ", decimals, (double)change->sides[side].period / unit);
	op_put_style(out, coloured, percent > 0 ? OP_STYLE_HOT : OP_STYLE_GOOD);
	fprintf(out, "%+13.*f ", decimals, op_change_amount(change) / unit);
	if (isinf(percent))
		fprintf(out, "%9s", "new");
	else
		fprintf(out, "%+8.1f%%", percent);
	fprintf(out, "  %-7s", verdict(comparison, change));
	op_put_style(out, coloured, OP_STYLE_PLAIN);
	fprintf(out, " %-*s %s\n", image_width, image, name);
}

static int fit_images(const GPtrArray *changes)
{
	size_t width = strlen(IMAGE_HEADING);

	for (unsigned i = 0; i < changes->len; i++)
		width = MAX(width, strlen(((struct op_change *)changes->pdata[i])->image));
	return (int)MIN(width, WIDEST_IMAGE) + 1;
}

void op_write_change_listing(FILE *out, const struct op_listing_options *options)
{
	const op_comparison *comparison = options->comparison;
	g_autoptr(GPtrArray) changes =
		op_comparison_list(comparison, options->threshold, &options->order);
	int image_width = options->on_terminal ? fit_images(changes) : IMAGE_WIDTH;

	if (!options->no_header) {
		write_side(out, "Before:", comparison, OP_BEFORE);
		write_side(out, "After:", comparison, OP_AFTER);
		fputs("Each function's own ", out);
		op_put_visible(out,
			       op_profile_class(comparison->profiles[OP_AFTER], 0)->event_name);
		fprintf(out, ", in %s\n", in_time(comparison) ? "milliseconds" : "events");
		op_put_style(out, options->on_terminal, OP_STYLE_HEADING);
		fprintf(out, "%13s %13s %13s %9s  %-7s %-*s %s", "before", "after", "change",
			"change %", "verdict", image_width, IMAGE_HEADING, "symbol name");
		op_put_style(out, options->on_terminal, OP_STYLE_PLAIN);
		fputc('\n', out);
	}
	write_change(out, options, image_width, &comparison->total);
	for (unsigned i = 0; i < changes->len; i++)
		write_change(out, options, image_width, changes->pdata[i]);
}
