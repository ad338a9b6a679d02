#pragma once

#include "reporting/opannotate/objdump_params.h"
#include "reporting/request.h"
#include "reporting/source_search.h"

typedef struct opannotate_options {
	op_request request;
	const char **argv;
	int source, assembly;
	char *output_dir;
	op_source_search search;
	op_objdump_params objdump;
} opannotate_options;

/* False if there is nothing more to do; then @error is set unless help was printed. */
bool opannotate_options_parse(opannotate_options *options, int argc, const char **argv,
			      GError **error);

void opannotate_options_clear(opannotate_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(opannotate_options, opannotate_options_clear)
