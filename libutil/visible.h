/* Text from outside, for a reader who would obey its control characters. */
#pragma once

#include <glib.h>
#include <stdio.h>

/*
 * Appends @size bytes of @text.  Control characters that are not in @kept become ^[ and the like;
 * those from U+0080 on, which terminals obey as well, become M-^[.
 */
void op_append_visible(GString *out, const char *text, size_t size, const char *kept);

/* A copy of all of @text in that form. */
char *op_visible(const char *text, const char *kept);

/* Replaces each ASCII control character in @text, and returns @text. */
char *op_replace_controls(char *text, char stand_in);

/* Writes all of @text in that form, with no control character kept. */
void op_put_visible(FILE *out, const char *text);
