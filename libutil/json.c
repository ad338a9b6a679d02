#include "libutil/json.h"

#include <glib.h>
#include <inttypes.h>
#include <json_object.h>
#include <math.h>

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

void op_json_string(op_json *json, const char *key, const char *text)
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

/* Stacks are long lists of these, and fprintf() would be most of the time. */
void op_json_number(op_json *json, const char *key, uint64_t number)
{
	char digits[20], *start = digits + sizeof(digits);

	do
		*--start = (char)('0' + number % 10);
	while (number /= 10);
	fwrite_unlocked(start, 1, digits + sizeof(digits) - start, begin_value(json, key));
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
	fprintf(begin_value(json, key), "\"0x%" PRIx64 "\"", address);
}
