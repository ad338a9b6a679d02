#include "libop/profile/difference.h"
#include "libop/profile/inclusive.h"
#include "libop/profile/thread_rows.h"
#include "reporting/opreport/opreport_diff.h"
#include "reporting/opreport/opreport_options.h"

static bool write_report(FILE *out, op_profile *profile, const opreport_options *options,
			 GError **error)
{
	if (options->format->write)
		return options->format->write(out, profile, &options->listing, error);
	if (options->listing.comparison)
		op_write_change_listing(out, &options->listing);
	else if (options->listing.threads)
		op_write_thread_listing(out, profile, &options->listing);
	else if (options->listing.call_graph)
		op_write_call_graph(out, profile, &options->listing);
	else if (options->symbols)
		op_write_symbol_listing(out, profile, &options->listing);
	else
		op_write_image_summary(out, profile, &options->listing);
	return true;
}

static bool check_profile(const op_profile *profile, const opreport_options *options,
			  GError **error)
{
	const struct op_listing_options *listing = &options->listing;

	if (listing->comparison)
		return true;
	if (listing->spread &&
	    !op_profile_check_event(profile, op_profile_class(profile, 0), "--spread", error))
		return false;
	if (options->format->write)
		return op_format_check(options->format, profile, options->output_file, error);
	return op_profile_check_axes(profile, error) &&
	       (!listing->before ||
		op_profiles_check_comparable(listing->before, profile, error)) &&
	       (!listing->inclusive || op_profile_check_stacks(profile, error)) &&
	       (!listing->threads || op_profile_check_threads(profile, error));
}

/* Formats with rows leave those out by themselves; the others are given fewer samples. */
static void apply_threshold(op_profile *profile, const opreport_options *options)
{
	const struct op_listing_options *listing = &options->listing;

	if (!options->format->write || options->xml || listing->threshold == 0)
		return;
	if (listing->comparison)
		op_comparison_drop_below(listing->comparison, listing->threshold);
	else
		op_profile_drop_below(profile, listing->threshold);
}

static bool deliver(op_profile *profile, const opreport_options *options, GError **error)
{
	bool written;
	FILE *out;

	if (!check_profile(profile, options, error))
		return false;
	apply_threshold(profile, options);
	if (!options->output_file)
		return write_report(options->request.out, profile, options, error);
	out = op_cli_open_output(options->output_file, error);
	if (!out)
		return false;
	written = write_report(out, profile, options, error);
	return op_cli_close_output(out, options->output_file, written ? error : NULL) && written;
}

static bool compare(op_profile *profile, opreport_options *options, bool *regressed, GError **error)
{
	g_autoptr(op_profile) baseline =
		op_request_load(&options->request, options->baseline_words, NULL, error);
	g_autoptr(op_comparison) comparison =
		baseline ? op_comparison_new(baseline, profile, error) : NULL;

	options->listing.comparison = comparison;
	if (!comparison || !opreport_check_limit(comparison, options->fail_above, error) ||
	    !deliver(profile, options, error))
		return false;
	*regressed = opreport_has_regressed(comparison, options->fail_above);
	return true;
}

static bool report(opreport_options *options, bool *regressed, GError **error)
{
	g_autoptr(op_profile) profile =
		op_request_load(&options->request, options->words, "samples directory.", error);
	g_autoptr(op_profile) before = NULL;

	if (!profile)
		return false;
	if (options->baseline_words)
		return compare(profile, options, regressed, error);
	if (options->before_words) {
		before = op_request_load(&options->request, options->before_words, NULL, error);
		if (!before)
			return false;
		options->listing.before = before;
	}
	return deliver(profile, options, error);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(opreport_options) options = { 0 };
	bool regressed = false;
	int status;

	if (opreport_options_parse(&options, argc, argv, &error) &&
	    opreport_check_diff_word(argv, &error))
		report(&options, &regressed, &error);
	status = op_request_finish(&options.request, error);
	return !status && regressed ? OPREPORT_STATUS_REGRESSED : status;
}
