#include "libop/profile/difference.h"
#include "libop/profile/inclusive.h"
#include "libop/profile/thread_rows.h"
#include "reporting/opreport_options.h"

static bool write_report(FILE *out, op_profile *profile, const opreport_options *options,
			 GError **error)
{
	if (options->format->write)
		return options->format->write(out, profile, &options->listing, error);
	if (options->listing.threads)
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

	if (options->format->write)
		return op_format_check(options->format, profile, options->output_file, error);
	return op_profile_check_axes(profile, error) &&
	       (!listing->before ||
		op_profiles_check_comparable(listing->before, profile, error)) &&
	       (!listing->inclusive || op_profile_check_stacks(profile, error)) &&
	       (!listing->threads || op_profile_check_threads(profile, error));
}

static bool report(opreport_options *options, GError **error)
{
	/* Programs that read XML take anything on standard error for a failure. */
	g_autoptr(op_profile) profile =
		op_request_load(&options->request, options->words,
				options->xml ? NULL : "samples directory.", error);
	g_autoptr(op_profile) before = NULL;
	bool written;
	FILE *out;

	if (!profile)
		return false;
	if (options->before_words) {
		before = op_request_load(&options->request, options->before_words, NULL, error);
		if (!before)
			return false;
		options->listing.before = before;
	}
	if (!check_profile(profile, options, error))
		return false;
	out = op_cli_open_output(options->output_file, error);
	if (!out)
		return false;
	written = write_report(out, profile, options, error);
	return op_cli_close_output(out, options->output_file, written ? error : NULL) && written;
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(opreport_options) options = { 0 };

	if (opreport_options_parse(&options, argc, argv, &error))
		report(&options, &error);
	return op_request_finish(&options.request, error);
}
