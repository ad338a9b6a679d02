#include "reporting/formats/formats.h"

#include <unistd.h>

#include "libutil/error.h"
#include "libutil/text.h"

#define FLAME_GRAPH (OP_FORMAT_COMPARES | OP_FORMAT_JOINS_PERIODS)
#define ADDS_COUNTS (OP_FORMAT_ONLY_COUNTS | OP_FORMAT_JOINS_PERIODS)

/*
 * The letters stand for --accumulated, --details, --long-filenames (f), --debug-info (g),
 * --no-header, --reverse-sort, --sort and --show-address (w).
 */
static const struct op_format formats[] = {
	{ "text", ".txt", NULL, OP_FORMAT_COMPARES, "", "afgw" },
	{ "xml", NULL, op_write_xml, OP_FORMAT_ONLY_COUNTS, "ns", NULL },
	{ "html", ".html", op_write_html, FLAME_GRAPH, "adfnrsw", "afnrsw" },
	{ "svg", ".svg", op_write_svg, FLAME_GRAPH | OP_FORMAT_ONE_EVENT, "adfgnrsw", "afgnrsw" },
	{ "folded", ".folded", op_write_folded, ADDS_COUNTS | OP_FORMAT_ONE_EVENT, "adfgrsw",
	  NULL },
	{ "pprof", ".pb.gz", op_write_pprof,
	  OP_FORMAT_BINARY | OP_FORMAT_OWN_INLINES | OP_FORMAT_JOINS_PERIODS, "anrs", NULL },
	{ "speedscope", ".speedscope.json", op_write_speedscope, 0, "adnrsw", NULL },
	{ "callgrind", ".callgrind", op_write_callgrind, ADDS_COUNTS, "anrs", NULL },
	{ "json", ".json", op_write_json, OP_FORMAT_COMPARES, "adnrs", "afgnw" },
};

static const char **list_names(void)
{
	const char **names = g_new0(const char *, G_N_ELEMENTS(formats) + 1);

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		names[i] = formats[i].name;
	return names;
}

char *op_format_names(void)
{
	g_autofree const char **names = list_names();

	return g_strjoinv(", ", (char **)names);
}

/* The longest ending wins, since one may end in another. */
static const struct op_format *format_of_file(const char *path)
{
	g_autofree char *lower = g_ascii_strdown(path, -1);
	const struct op_format *best = NULL;

	for (const struct op_format *at = formats; at < formats + G_N_ELEMENTS(formats); at++)
		if (at->ending && g_str_has_suffix(lower, at->ending) &&
		    (!best || strlen(at->ending) > strlen(best->ending)))
			best = at;
	return best ? best : formats;
}

const struct op_format *op_format_choose(const char *name, const char *path, GError **error)
{
	g_autofree const char **names = list_names();
	int index;

	if (!name)
		return format_of_file(path ? path : "");
	index = op_choose(name, names, "format", error);
	return index < 0 ? NULL : &formats[index];
}

bool op_format_check(const struct op_format *format, const op_profile *profile, const char *path,
		     GError **error)
{
	const struct op_class *first = op_profile_class(profile, 0);

	if (format->traits & OP_FORMAT_ONE_EVENT && profile->axes & OP_AXIS_EVENT)
		return op_fail(error, OP_ERROR_INVALID,
			       "The %s format shows one event, and this profile has several.\n"
			       "Choose one, as in: event:%s count:%" G_GUINT64_FORMAT
			       " unit-mask:%u",
			       format->name, first->event_name, first->count, first->unit_mask);
	if (format->traits & OP_FORMAT_BINARY && !path && isatty(STDOUT_FILENO))
		return op_fail(error, OP_ERROR_INVALID,
			       "The %s format is not text; add --output-file=profile%s",
			       format->name, format->ending);
	return true;
}
