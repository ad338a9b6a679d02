#include "reporting/opreport/opreport_diff.h"

#include <math.h>
#include <stdio.h>

#include "libutil/error.h"

static char *session_word(const char *name)
{
	g_autofree char *path = g_file_test(name, G_FILE_TEST_IS_DIR) ?
					g_canonicalize_filename(name, NULL) :
					g_strdup(*name ? name : "previous");
	GString *word = g_string_new(path);

	g_string_replace(word, ",", "\\,", 0);
	return g_string_free(g_string_prepend(word, "session:"), false);
}

/* @path if it is a session directory, or else those in it, as a parallel job leaves them. */
static GPtrArray *list_session_directories(const char *path)
{
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GDir) dir = NULL;

	if (op_is_session_directory(path))
		g_ptr_array_add(found, g_strdup(path));
	else
		dir = g_dir_open(path, 0, NULL);
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *inner = g_build_filename(path, name, NULL);

		if (op_is_session_directory(inner))
			g_ptr_array_add(found, g_steal_pointer(&inner));
	}
	return found;
}

GStrv opreport_baseline_words(char *const *words, const char *baseline)
{
	GPtrArray *earlier = list_session_directories(baseline);
	bool elsewhere = earlier->len;

	for (char *const *word = words; *word; word++)
		if (!g_str_has_prefix(*word, "session:") &&
		    !(elsewhere && op_is_session_directory(*word)))
			g_ptr_array_add(earlier, g_strdup(*word));
	if (!elsewhere)
		g_ptr_array_add(earlier, session_word(baseline));
	g_ptr_array_add(earlier, NULL);
	return (GStrv)g_ptr_array_free(earlier, false);
}

bool opreport_check_diff_word(const char *const *arguments, GError **error)
{
	for (const char *const *at = arguments; at[0] && at[1]; at++)
		if (!strcmp(at[0], "--diff") && op_is_session_directory(at[1]))
			return op_fail(error, OP_ERROR_INVALID,
				       "To compare with %s, write --diff=%s, without a space.\n"
				       "To compare its own previous and current sessions, put "
				       "--diff after it.",
				       at[1], at[1]);
	return true;
}

static bool exceeds(const struct op_change *change, double limit)
{
	return change->beyond_noise && op_change_percent(change) > limit;
}

bool opreport_check_limit(const op_comparison *comparison, double limit, GError **error)
{
	const struct op_weight *sides = comparison->total.sides;
	struct op_change worst = op_comparison_worst_total(comparison);

	if (exceeds(&worst, limit) && !exceeds(&comparison->total, limit))
		return op_fail(error, OP_ERROR_INVALID,
			       "--fail-above cannot judge: the answer depends on samples that were "
			       "lost.\nProfile again, with a larger count.");
	return isinf(limit) || sides[OP_BEFORE].samples || sides[OP_AFTER].samples ||
	       op_fail(error, OP_ERROR_INVALID,
		       "--fail-above has nothing to judge: the filters leave no samples.");
}

bool opreport_has_regressed(const op_comparison *comparison, double limit)
{
	double percent = op_change_percent(&comparison->total);

	if (!exceeds(&comparison->total, limit))
		return false;
	if (isinf(percent))
		fputs("opreport: the total cost rose from nothing.\n", stderr);
	else
		fprintf(stderr,
			"opreport: the total cost rose by %.1f %%, which is more than %g %%.\n",
			percent, limit);
	return true;
}
