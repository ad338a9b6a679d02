/* Numbers, lists and lines as people write them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* True only if all of @text is a number.  Base 0 takes C's prefixes. */
bool op_parse_u64(const char *text, unsigned base, uint64_t *value);

/* The same, in decimal or after 0x in hexadecimal: a leading zero does not mean octal. */
bool op_parse_decimal_or_hex(const char *text, uint64_t *value);

/* Writes @number, in a @base up to 16, just before @end, and returns where it starts. */
static inline char *op_put_digits_before(char *end, uint64_t number, unsigned base)
{
	do
		*--end = "0123456789abcdef"[number % base];
	while (number /= base);
	return end;
}

/* Splits at commas; "\," is a comma.  Blanks around items, and empty items, are dropped. */
GStrv op_split_list(const char *text);

/* What follows the UTF-8 byte order mark that @text starts with, or else all of it. */
const char *op_skip_byte_order_mark(const char *text);

/* The lines of a text file, without their ends or a byte order mark. */
GStrv op_read_lines(const char *path, GError **error);

/* The index of @word in the NULL-terminated @choices, in any letter case; else -1 and an error. */
int op_choose(const char *word, const char *const *choices, const char *what, GError **error);

/* The numbers in a list such as "0,2-5", as a GArray of int; NULL if it is not such a list. */
GArray *op_parse_ranges(const char *text, int limit);

/* The same as a bit for each number.  @limit is at most 64. */
bool op_parse_bits(const char *text, int limit, uint64_t *bits);

/* For arrays of int.  Sorting also drops repeats. */
bool op_has_number(const GArray *numbers, int number);
void op_sort_numbers(GArray *numbers);

/* What follows the last slash of @path. */
const char *op_base_name(const char *path);

/* The value of an environment variable; NULL if it is unset or empty. */
const char *op_getenv(const char *name);
