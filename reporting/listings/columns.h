/* The columns of OProfile's symbol listings. */
#pragma once

#include "libop/profile/spread.h"
#include "reporting/listings/listing.h"

typedef struct op_columns {
	FILE *out;
	const op_profile *profile;
	const struct op_listing_options *options;
	bool wide_addresses, with_image, with_app;
	size_t line_width, image_width, app_width;
	op_spreads *spreads;			  /* with --spread */
	struct op_amount *totals;		  /* of each class */
	const struct op_amount *inclusive_totals; /* likewise, where rows have inclusive counts */
	uint64_t *gone; /* likewise: how much of the running sums is of an earlier profile */
	GString *line;
	size_t padding; /* owed before the next cell, so that none is left at the end of a line */
} op_columns;

/* The numbers of one line; each array has one for each class. */
struct op_figures {
	const struct op_amount *counts;
	const struct op_amount *wholes; /* what percentages are of */
	struct op_amount *running;	/* sums for --accumulated, which are updated */
};

void op_columns_init(op_columns *columns, FILE *out, const op_profile *profile,
		     const struct op_listing_options *options);
void op_columns_clear(op_columns *columns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(op_columns, op_columns_clear)

/* Adds the columns that @row needs.  Call it for every row before any is written. */
void op_columns_fit(op_columns *columns, const struct op_symbol_row *row);

/* Sets the next line in by two blanks. */
void op_columns_indent(op_columns *columns);

void op_columns_write_headings(op_columns *columns);
void op_columns_write_symbol(op_columns *columns, const struct op_symbol_row *row,
			     const struct op_figures *figures);
void op_columns_write_detail(op_columns *columns, const struct op_detail *detail,
			     const struct op_figures *figures);

void op_columns_write_thread_headings(op_columns *columns);
void op_columns_write_thread(op_columns *columns, const struct op_task *task,
			     const struct op_figures *figures);
