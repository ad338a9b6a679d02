#include "libutil/visible.h"

#include <stdbool.h>

#define HIGH_BIT 0x80

static void append_caret(GString *out, char control)
{
	g_string_append_c(g_string_append_c(out, '^'), control ^ '@');
}

static bool is_high_control(const unsigned char *at, size_t left)
{
	return left > 1 && at[0] == 0xc2 && at[1] >= HIGH_BIT && at[1] < HIGH_BIT + ' ';
}

void op_append_visible(GString *out, const char *text, size_t size, const char *kept)
{
	const char *plain = text, *end = text + size;

	for (const char *at = text; at < end; at++) {
		bool high = is_high_control((const unsigned char *)at, end - at);

		if (!high && (!g_ascii_iscntrl(*at) || (*at && strchr(kept, *at))))
			continue;
		g_string_append_len(out, plain, at - plain);
		at += high;
		append_caret(high ? g_string_append(out, "M-") : out, (char)(*at & ~HIGH_BIT));
		plain = at + 1;
	}
	g_string_append_len(out, plain, end - plain);
}

char *op_visible(const char *text, const char *kept)
{
	GString *out = g_string_new(NULL);

	op_append_visible(out, text, strlen(text), kept);
	return g_string_free(out, false);
}

char *op_replace_controls(char *text, char stand_in)
{
	for (char *at = text; *at; at++)
		if (g_ascii_iscntrl(*at))
			*at = stand_in;
	return text;
}

void op_put_visible(FILE *out, const char *text)
{
	g_autofree char *shown = op_visible(text, "");

	fputs(shown, out);
}
