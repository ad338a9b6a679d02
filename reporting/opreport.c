#include "reporting/opreport_options.h"

static bool report(opreport_options *options, GError **error)
{
	g_autoptr(op_profile) profile = op_request_load(&options->request, options->request.words,
							"samples directory.", error);
	FILE *out;

	if (!profile || !op_profile_check_axes(profile, error))
		return false;
	out = op_cli_open_output(options->output_file, error);
	if (!out)
		return false;
	if (options->symbols)
		op_write_symbol_listing(out, profile, &options->listing);
	else
		op_write_image_summary(out, profile, &options->listing);
	return op_cli_close_output(out, options->output_file, error);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(opreport_options) options = { 0 };

	if (opreport_options_parse(&options, argc, argv, &error))
		report(&options, &error);
	return op_request_finish(&options.request, error);
}
