#include "reporting/opreport_diff.h"

#include <stdio.h>

static char *session_word(const char *name)
{
	g_autofree char *path = g_file_test(name, G_FILE_TEST_IS_DIR) ?
					g_canonicalize_filename(name, NULL) :
					g_strdup(name);
	GString *word = g_string_new(path);

	g_string_replace(word, ",", "\\,", 0);
	return g_string_free(g_string_prepend(word, "session:"), false);
}

/* Of two words with one tag, the last counts. */
GStrv opreport_baseline_words(char *const *words, const char *baseline)
{
	bool is_directory = op_is_session_directory(baseline);
	GPtrArray *earlier = g_ptr_array_new();

	for (char *const *word = words; *word; word++)
		if (!is_directory || !op_is_session_directory(*word))
			g_ptr_array_add(earlier, g_strdup(*word));
	if (is_directory) {
		g_ptr_array_add(earlier, g_strdup(baseline));
		g_ptr_array_add(earlier, g_strdup("session:current"));
	} else {
		g_ptr_array_add(earlier,
				*baseline ? session_word(baseline) : g_strdup("session:previous"));
	}
	g_ptr_array_add(earlier, NULL);
	return (GStrv)g_ptr_array_free(earlier, false);
}

bool opreport_has_regressed(const op_comparison *comparison, double limit)
{
	double percent = op_change_percent(&comparison->total);

	if (!comparison->total.beyond_noise || percent <= limit)
		return false;
	fprintf(stderr, "opreport: the total cost rose by %.1f %%, which is more than %g %%.\n",
		percent, limit);
	return true;
}
