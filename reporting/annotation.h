/* The margin and the comments that opannotate adds to a listing. */
#pragma once

#include <stdio.h>

#include "libop/profile/source_files.h"

/* Samples and share for each class. */
void op_write_cells(FILE *out, const op_profile *profile, const uint64_t *counts);

/* The cells, or as much space for NULL, and the colon. */
void op_write_margin(FILE *out, const op_profile *profile, const uint64_t *counts);

/* The comment on the line where the @count @symbols begin. */
void op_write_symbol_totals(FILE *out, const op_profile *profile,
			    const struct op_symbol_row *const *symbols, unsigned count);

/* The comment that says how a listing was made.  @description is a list of lines. */
void op_write_information(FILE *out, op_profile *profile, const char *const *argv,
			  const char *const *description);

/* The comment with the total of @file. */
void op_write_file_total(FILE *out, const op_profile *profile, const struct op_source_file *file);

/* @text with its margin.  With no @text, the comments on its symbols stand in for it. */
void op_write_annotated_source(FILE *out, const op_profile *profile,
			       const struct op_source_file *file, const GString *text);
