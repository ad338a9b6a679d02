#include "libutil/nearest.h"

#include <stdbool.h>

#define MOST_SUGGESTIONS 3
#define LONGEST_NAME 127
#define FAR 1000U

static bool same_letter(char a, char b)
{
	return g_ascii_tolower(a) == g_ascii_tolower(b) || (strchr("-_", a) && strchr("-_", b));
}

/* How many letters must be added, dropped, changed or swapped. */
static unsigned edit_distance(const char *a, const char *b)
{
	unsigned rows[3][LONGEST_NAME + 1] = { 0 }, length = strlen(b), i;

	for (unsigned j = 0; j <= length; j++)
		rows[0][j] = j;
	for (i = 1; a[i - 1]; i++) {
		unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];

		row[0] = i;
		for (unsigned j = 1; j <= length; j++) {
			row[j] = MIN(above[j], row[j - 1]) + 1;
			row[j] = MIN(row[j], above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], older[j - 2] + 1);
		}
	}
	return rows[(i - 1) % 3][length];
}

/* Misspellings come first, then the names that hold the whole word. */
static unsigned remoteness(const char *word, const char *name)
{
	unsigned length = strlen(word), distance;

	if (length > LONGEST_NAME || strlen(name) > LONGEST_NAME)
		return FAR;
	distance = edit_distance(word, name);
	if (distance <= (length + 2) / 4)
		return distance;
	return length > 2 && strcasestr(name, word) ? LONGEST_NAME + distance : FAR;
}

void op_suggest_names(GError **error, const char *word, const GPtrArray *names)
{
	g_autofree unsigned *scores = g_new(unsigned, names->len + 1);
	const char *chosen[MOST_SUGGESTIONS];
	unsigned count = 0;
	GString *message;

	if (!error || !*error)
		return;
	for (unsigned i = 0; i < names->len; i++)
		scores[i] = remoteness(word, names->pdata[i]);
	while (count < MOST_SUGGESTIONS) {
		unsigned best = names->len;

		scores[best] = FAR;
		for (unsigned i = 0; i < names->len; i++)
			best = scores[i] < scores[best] ? i : best;
		if (best == names->len)
			break;
		chosen[count++] = names->pdata[best];
		for (unsigned i = 0; i < names->len; i++)
			if (!g_ascii_strcasecmp(names->pdata[i], names->pdata[best]))
				scores[i] = FAR;
	}
	message = g_string_new((*error)->message);
	for (unsigned i = 0; i < count; i++) {
		const char *joint = i + 1 < count ? ", " : " or ";

		g_string_append_printf(message, "%s%s%s", i ? joint : "\nDid you mean ", chosen[i],
				       i + 1 < count ? "" : "?");
	}
	g_free((*error)->message);
	(*error)->message = g_string_free(message, false);
}
