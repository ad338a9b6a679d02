/* The margin and the comments that opannotate adds to a listing. */
#pragma once

#include <stdio.h>

#include "libop/profile/source_files.h"
#include "reporting/source_text.h"

/* The samples and share of each class, or as much space for NULL, and the colon. */
void op_write_margin(FILE *out, const op_profile *profile, const struct op_amount *counts);

/* A whole line that has no samples. */
void op_write_remark(FILE *out, const op_profile *profile, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* The comment on the line where the @count @symbols begin. */
void op_write_symbol_totals(FILE *out, const op_profile *profile,
			    const struct op_symbol_row *const *symbols, unsigned count);

/* The comment that says how a listing was made.  @description is a list of lines. */
void op_write_information(FILE *out, op_profile *profile, const char *const *argv,
			  const char *const *description);

/* The comment with the total of @file, and the sentence on its @change unless that is NULL. */
void op_write_file_total(FILE *out, const op_profile *profile, const struct op_source_file *file,
			 const char *change);

/* @source with its margin or, if it could not be read, just the totals of its symbols. */
void op_write_annotated_source(FILE *out, const op_profile *profile,
			       const struct op_source_file *file, const op_source_text *source);
