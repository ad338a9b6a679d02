/* The outputs of opreport --format, besides its own text. */
#pragma once

#include "reporting/listings/listing.h"

/* @profile has functions.  The caller checks that @out took what was written. */
typedef bool op_format_writer(FILE *out, op_profile *profile,
			      const struct op_listing_options *options, GError **error);

enum op_format_traits {
	OP_FORMAT_ONE_EVENT = 1 << 0, /* it adds up the classes, so they must be of one event */
	OP_FORMAT_BINARY = 1 << 1,    /* not for a terminal */
	OP_FORMAT_COMPARES = 1 << 2,  /* it shows the comparison of its options, if there is one */
	OP_FORMAT_OWN_INLINES = 1 << 3,	  /* it shows inlined functions without --inline */
	OP_FORMAT_ONLY_COUNTS = 1 << 4,	  /* its readers take shares from samples, not periods */
	OP_FORMAT_JOINS_PERIODS = 1 << 5, /* it adds up runs of an event, whatever their periods */
};

struct op_format {
	const char *name;
	const char *ending; /* of an output file that is in this format unless another is named */
	op_format_writer *write; /* NULL for text */
	unsigned traits;	 /* enum op_format_traits */
	/* The letters of the options that ask for what it cannot show, without --diff and with. */
	const char *ignores, *ignores_in_diff;
};

/* The format called @name, else the one that the file name @path suggests, else text. */
const struct op_format *op_format_choose(const char *name, const char *path, GError **error);

/* The names of all formats, for --help; the caller frees it. */
char *op_format_names(void);

/* Fails, with advice, if @format cannot show @profile at @path (NULL for standard output). */
bool op_format_check(const struct op_format *format, const op_profile *profile, const char *path,
		     GError **error);

op_format_writer op_write_xml, op_write_folded, op_write_pprof, op_write_speedscope,
	op_write_callgrind, op_write_json, op_write_html, op_write_svg;
