#include "reporting/opreport_options.h"

static bool write_report(FILE *out, op_profile *profile, const opreport_options *options,
			 GError **error)
{
	if (options->format->write)
		return options->format->write(out, profile, &options->listing, error);
	if (options->symbols)
		op_write_symbol_listing(out, profile, &options->listing);
	else
		op_write_image_summary(out, profile, &options->listing);
	return true;
}

static bool report(opreport_options *options, GError **error)
{
	g_autoptr(op_profile) profile = op_request_load(&options->request, options->request.words,
							"samples directory.", error);
	bool written;
	FILE *out;

	if (!profile || !(options->format->write ? op_format_check(options->format, profile,
								   options->output_file, error) :
						   op_profile_check_axes(profile, error)))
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
