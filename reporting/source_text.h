/* A source file as it is now, in lines as compilers count them. */
#pragma once

#include "libop/profile/profile.h"
#include "reporting/source_search.h"

struct op_text_line {
	const char *text; /* in any encoding, and not terminated */
	size_t length;
	bool crlf;
};

typedef struct op_source_text {
	char *path, *location; /* where it was when it was compiled, and where it is */
	GString *bytes;	       /* NULL if it cannot be read */
	GArray *lines;	       /* of struct op_text_line */
} op_source_text;

/* A file that cannot be read has no lines, and is named in @warnings. */
op_source_text *op_source_text_read(const op_source_search *search, const char *path,
				    GPtrArray *warnings);
void op_source_text_free(op_source_text *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_source_text, op_source_text_free)

/* @number counts from 1.  NULL if there is no such line. */
const struct op_text_line *op_source_text_line(const op_source_text *source, uint64_t number);

/*
 * If @source is not what @image was compiled from, a sentence that says so, which the caller
 * frees; else NULL.  @sum is the MD5 that the debug information has for the file, or NULL.
 */
char *op_source_text_change(const op_source_text *source, op_profile *profile, uint32_t image,
			    const uint8_t *sum);
