/* Writes JSON as it goes, so that a large document takes no memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start it as { .out = FILE }. */
typedef struct op_json {
	FILE *out;
	bool in_html; /* inside a script element, which no string may be able to end */
	bool after_value;
} op_json;

/* In each of these, @key is a plain word, or NULL in an array.  @bracket is one of "{[" or "}]". */
void op_json_open(op_json *json, const char *key, char bracket);
void op_json_close(op_json *json, char bracket);

/* NULL is null.  Bytes that are not UTF-8 become U+FFFD. */
void op_json_string(op_json *json, const char *key, const char *text);
void op_json_number(op_json *json, const char *key, uint64_t number);
void op_json_signed(op_json *json, const char *key, int64_t number);
/* Adds each of its arguments to the open array. */
#define op_json_numbers(json, ...)                                   \
	op_json_number_list(json, (const uint64_t[]){ __VA_ARGS__ }, \
			    sizeof((uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t))
void op_json_number_list(op_json *json, const uint64_t *numbers, size_t count);
/* What is not finite is null. */
void op_json_real(op_json *json, const char *key, double number);
void op_json_bool(op_json *json, const char *key, bool truth);
/* As the string "0x...", because many readers cannot hold 64 bits in a number. */
void op_json_address(op_json *json, const char *key, uint64_t address);
