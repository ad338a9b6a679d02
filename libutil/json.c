#include "libutil/json.h"

#include <glib.h>
#include <json_object.h>
#include <math.h>

#include "libutil/text.h"

static FILE *begin_value(op_json *json, const char *key)
{
	if (json->after_value)
		putc_unlocked(',', json->out);
	if (key) {
		putc_unlocked('"', json->out);
		fputs_unlocked(key, json->out);
		fputs_unlocked("\":", json->out);
	}
	json->after_value = true;
	return json->out;
}

void op_json_open(op_json *json, const char *key, char bracket)
{
	putc_unlocked(bracket, begin_value(json, key));
	json->after_value = false;
}

void op_json_close(op_json *json, char bracket)
{
	putc_unlocked(bracket, json->out);
	json->after_value = true;
}

static void write_escaped(op_json *json, const char *key, const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
	json_object *value = valid ? json_object_new_string(valid) : NULL;
	FILE *out = begin_value(json, key);

	for (const char *at = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
	     *at; at++) {
		if (*at == '<' && json->in_html)
			fputs_unlocked("\\u003c", out);
		else
			putc_unlocked(*at, out);
	}
	json_object_put(value);
}

void op_json_string(op_json *json, const char *key, const char *text)
{
	const char *end = text;

	while (end && *end >= ' ' && *end <= '~' && *end != '"' && *end != '\\' && *end != '<')
		end++;
	if (!end || *end) {
		write_escaped(json, key, text);
		return;
	}
	putc_unlocked('"', begin_value(json, key));
	fwrite_unlocked(text, 1, end - text, json->out);
	putc_unlocked('"', json->out);
}

/* Stacks are long lists of numbers, and fprintf() would be most of the time. */
static inline void write_digits(FILE *out, uint64_t number, unsigned base)
{
	char digits[20], *start = op_put_digits_before(digits + sizeof(digits), number, base);

	fwrite_unlocked(start, 1, digits + sizeof(digits) - start, out);
}

void op_json_number(op_json *json, const char *key, uint64_t number)
{
	write_digits(begin_value(json, key), number, 10);
}

void op_json_signed(op_json *json, const char *key, int64_t number)
{
	FILE *out = begin_value(json, key);

	if (number < 0)
		putc_unlocked('-', out);
	write_digits(out, number < 0 ? -(uint64_t)number : (uint64_t)number, 10);
}

void op_json_number_list(op_json *json, const uint64_t *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		op_json_number(json, NULL, numbers[i]);
}

void op_json_real(op_json *json, const char *key, double number)
{
	fprintf(begin_value(json, key), isfinite(number) ? "%.15g" : "null", number);
}

void op_json_bool(op_json *json, const char *key, bool truth)
{
	fputs_unlocked(truth ? "true" : "false", begin_value(json, key));
}

void op_json_address(op_json *json, const char *key, uint64_t address)
{
	fputs_unlocked("\"0x", begin_value(json, key));
	write_digits(json->out, address, 16);
	putc_unlocked('"', json->out);
}
