#pragma once

#include "reporting/formats/formats.h"
#include "reporting/request.h"

typedef struct opreport_options {
	op_request request;
	struct op_listing_options listing;
	const struct op_format *format;
	int symbols, xml;
	GStrv words, before_words; /* of the specification; the second only if it is differential */
	char *output_file;
	GStrv baseline_words; /* with --diff */
	double fail_above;    /* infinite unless it is given */
} opreport_options;

/* False if there is nothing more to do; then @error is set unless help was printed. */
bool opreport_options_parse(opreport_options *options, int argc, const char **argv, GError **error);

void opreport_options_clear(opreport_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(opreport_options, opreport_options_clear)
