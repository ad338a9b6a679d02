#include "reporting/opannotate/opannotate_assembly.h"
#include "reporting/opannotate/opannotate_source.h"

static bool annotate(opannotate_options *options, GError **error)
{
	g_autoptr(op_profile) profile =
		op_request_load(&options->request, options->request.words, "session-dir", error);

	return profile && op_profile_check_axes(profile, error) &&
	       (options->assembly ? opannotate_assembly : opannotate_source)(options, profile,
									     error);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(opannotate_options) options = { 0 };

	if (opannotate_options_parse(&options, argc, argv, &error))
		annotate(&options, &error);
	return op_request_finish(&options.request, error);
}
