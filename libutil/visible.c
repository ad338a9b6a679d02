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
	for (const char *at = text, *end = text + size; at < end; at++) {
		if (is_high_control((const unsigned char *)at, end - at))
			append_caret(g_string_append(out, "M-"), (char)(*++at & ~HIGH_BIT));
		else if (!g_ascii_iscntrl(*at) || (*at && strchr(kept, *at)))
			g_string_append_c(out, *at);
		else
			append_caret(out, *at);
	}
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
