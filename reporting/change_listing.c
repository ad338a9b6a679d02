/* opreport --diff as text. */
#include <inttypes.h>
#include <math.h>

#include "libop/profile/comparison.h"
#include "libutil/clock.h"
#include "reporting/export.h"
#include "reporting/listing.h"

#define HEADINGS "%13s %13s %13s %9s  %-7s %-24s %s\n"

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

	fprintf(out, "%-7s %" PRIu64 " samples in %s%s%s\n", title,
		comparison->total.sides[side].samples, run->origin, *run->command ? ": " : "",
		run->command);
}

static const char *verdict(const op_comparison *comparison, const struct op_change *change)
{
	if (!change->beyond_noise)
		return "noise";
	if (in_time(comparison))
		return op_change_amount(change) > 0 ? "slower" : "faster";
	return op_change_amount(change) > 0 ? "more" : "fewer";
}

static void write_change(FILE *out, const op_comparison *comparison, const struct op_change *change)
{
	double unit = in_time(comparison) ? (double)OP_MILLISECOND : 1;
	double percent = op_change_percent(change);
	int decimals = in_time(comparison) ? 2 : 0;

	for (int side = 0; side < OP_SIDES; side++)
		fprintf(out, "%13.*f ", decimals, (double)change->sides[side].period / unit);
	fprintf(out, "%+13.*f ", decimals, op_change_amount(change) / unit);
	if (isinf(percent))
		fprintf(out, "%9s", "new");
	else
		fprintf(out, "%+8.1f%%", percent);
	fprintf(out, "  %-7s %-24s %s\n", verdict(comparison, change),
		change->name ? change->image : "", change->name ? change->name : "(total)");
}

void op_write_change_listing(FILE *out, const struct op_listing_options *options)
{
	const op_comparison *comparison = options->comparison;
	g_autoptr(GPtrArray) changes = op_comparison_list(comparison, options->threshold);

	if (!options->no_header) {
		write_side(out, "Before:", comparison, OP_BEFORE);
		write_side(out, "After:", comparison, OP_AFTER);
		fprintf(out, "Each function's own %s, in %s\n",
			op_profile_class(comparison->profiles[OP_AFTER], 0)->event_name,
			in_time(comparison) ? "milliseconds" : "events");
		fprintf(out, HEADINGS, "before", "after", "change", "change %", "verdict",
			"image name", "symbol name");
	}
	write_change(out, comparison, &comparison->total);
	for (unsigned i = 0; i < changes->len; i++)
		write_change(out, comparison,
			     changes->pdata[options->order.reverse ? changes->len - 1 - i : i]);
}
