#include "libop/event/mapfile.h"

#include <stdlib.h>

#include "libop/event/cpu_model.h"
#include "libop/event/table_read.h"
#include "libutil/error.h"
#include "libutil/text.h"

#define MAPFILE "mapfile.csv"
#define LEVELS_DOWN 2 /* as from pmu-events to arch/x86 */
#define LEVELS_UP 3
#define MOST_REPEATS 32

enum column {
	CPUS,
	RELEASE,
	FILE_NAME,
	EVENT_TYPE,
	CORE_TYPE,
	NATIVE_MODEL,
	CORE_ROLE
};

/* The length of the bracket expression at @text, which may hold [:classes:]. */
static size_t bracket_length(const char *text)
{
	size_t length = 1;

	for (int depth = 1; depth && text[length]; length++)
		depth += (text[length] == '[') - (text[length] == ']');
	return length;
}

static void append_alternatives(GString *glob, const char **at);

static void append_atom(GString *glob, const char **at)
{
	size_t length = **at == '[' ? bracket_length(*at) : 1U + (**at == '\\' && (*at)[1]);

	if (**at == '(') {
		++*at;
		append_alternatives(glob, at);
		*at += **at == ')';
		return;
	}
	if (**at == '.')
		g_string_append_c(glob, '?');
	else if (**at != '^' && **at != '$')
		g_string_append_len(glob, *at, (gssize)length);
	*at += length;
}

static void append_alternatives(GString *glob, const char **at)
{
	g_string_append(glob, "@(");
	while (**at && **at != ')') {
		g_autoptr(GString) atom = g_string_new(NULL);
		uint64_t repeats = 1;
		char *end;

		append_atom(atom, at);
		if (**at && strchr("*+?", **at)) {
			g_string_append_printf(glob, "%c(%s)", *(*at)++, atom->str);
			continue;
		}
		if (**at == '{') {
			repeats = g_ascii_strtoull(*at + 1, &end, 10);
			*at = end + (*end == '}');
		}
		for (unsigned i = 0; i < MIN(repeats, MOST_REPEATS); i++)
			g_string_append(glob, atom->str);
	}
	g_string_append_c(glob, ')');
}

char *op_glob_from_regex(const char *regex)
{
	GString *glob = g_string_new(NULL);

	append_alternatives(glob, &regex);
	return g_string_free(glob, false);
}

static void clear_row(void *data)
{
	struct op_map_row *row = data;

	g_free(row->pattern);
	g_free(row->path);
	g_free(row->top);
}

static const char *hybrid_pmu(char **field, GError **error)
{
	static const char *const roles[] = { "Core", "Atom", "LowPower_Atom", NULL };
	static const char *const pmus[] = { "cpu_core", "cpu_atom", "cpu_lowpower" };
	int role = op_choose(g_strv_length(field) > CORE_ROLE ? field[CORE_ROLE] : "", roles,
			     "Core Role Name", error);

	return role < 0 ? NULL : pmus[role];
}

static bool is_within(const char *path, const char *directory)
{
	size_t length = strlen(directory);

	return g_str_has_prefix(path, directory) && (!path[length] || path[length] == '/');
}

static bool is_pattern(const char *text)
{
	return g_regex_match_simple("^([-\\w.|:^$*+?()[\\]\\\\]|\\{\\d\\d?\\}){1,200}$", text,
				    G_REGEX_RAW, 0);
}

/* Others can take any amount of room to spell out, and of time to match. */
static bool is_simple(const char *pattern)
{
	return !g_regex_match_simple("[)*+?}][*+{]|^([^(*+?{]*[(*+?{]){7}", pattern, G_REGEX_RAW,
				     0);
}

static bool add_row(char **field, const char *top, const char *wanted, GArray *rows, GError **error)
{
	g_autofree char *joined = g_build_filename(top, field[FILE_NAME], NULL);
	g_autofree char *path = g_canonicalize_filename(joined, NULL);
	g_autofree char *midr = g_str_has_prefix(field[CPUS], "0x") ? op_cpuid(field[CPUS]) : NULL;
	bool hybrid = !g_ascii_strcasecmp(field[EVENT_TYPE], "hybridcore");
	struct op_map_row row = { 0 };

	if ((!hybrid && g_ascii_strcasecmp(field[EVENT_TYPE], "core") != 0) ||
	    !is_within(path, wanted) || !g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	if (!is_pattern(field[CPUS]))
		return op_fail(error, OP_ERROR_CORRUPT, "\"%s\" is not a pattern of CPU ids",
			       field[CPUS]);
	if (!is_simple(field[CPUS]))
		return op_fail(error, OP_ERROR_INVALID,
			       "\"%s\" repeats a group, or has more than six groups and repeats; "
			       "spread it over several rows",
			       field[CPUS]);
	row.pmu = hybrid ? hybrid_pmu(field, error) : "cpu";
	if (!row.pmu)
		return false;
	row.pattern = op_glob_from_regex(midr ? midr : field[CPUS]);
	row.path = g_steal_pointer(&path);
	row.top = g_strdup(top);
	g_array_append_val(rows, row);
	return true;
}

static bool read_mapfile(const char *path, const char *wanted, GArray *rows, GError **error)
{
	g_auto(GStrv) lines = op_read_lines(path, error);
	g_autofree char *top = g_path_get_dirname(path);

	for (unsigned i = 0; lines && lines[i]; i++) {
		g_auto(GStrv) fields = g_strsplit_set(g_strstrip(lines[i]), ",;\t", -1);

		for (char **field = fields; *field; field++)
			g_strstrip(g_strdelimit(*field, "\"", ' '));
		if (!lines[i][strspn(lines[i], ",")] || *lines[i] == '#')
			continue;
		if (g_strv_length(fields) <= EVENT_TYPE)
			op_set_error(error, OP_ERROR_CORRUPT,
				     "expected a CPU pattern, a version, a file and a type");
		else if (add_row(fields, top, wanted, rows, error))
			continue;
		op_blame_line(error, path, i + 1);
		return false;
	}
	return lines;
}

static void find_mapfiles(const char *directory, unsigned levels_down, GPtrArray *found)
{
	g_autofree char *path = g_build_filename(directory, MAPFILE, NULL);
	g_autoptr(GDir) listing = NULL;

	if (g_file_test(path, G_FILE_TEST_EXISTS)) {
		g_ptr_array_add(found, g_steal_pointer(&path));
		return;
	}
	listing = levels_down ? g_dir_open(directory, 0, NULL) : NULL;
	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		g_autofree char *below = g_build_filename(directory, name, NULL);

		find_mapfiles(below, levels_down - 1, found);
	}
}

GArray *op_mapfile_rows(const char *directory, const char *cpuid, GError **error)
{
	g_autoptr(GArray) rows = g_array_new(false, false, sizeof(struct op_map_row));
	g_autoptr(GPtrArray) mapfiles = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *wanted = realpath(directory, NULL);
	g_autofree char *above = g_strdup(wanted);

	if (!wanted) {
		op_set_errno_error(error, "cannot open %s", directory);
		return NULL;
	}
	g_array_set_clear_func(rows, clear_row);
	find_mapfiles(wanted, LEVELS_DOWN, mapfiles);
	for (unsigned i = 0; i < LEVELS_UP && !mapfiles->len && strchr(above, '/'); i++) {
		*strrchr(above, '/') = '\0';
		find_mapfiles(above, 0, mapfiles);
	}
	for (unsigned i = 0; i < mapfiles->len; i++)
		if (!read_mapfile(mapfiles->pdata[i], wanted, rows, error))
			return NULL;
	if (!rows->len && cpuid) {
		struct op_map_row row = { op_cpuid(cpuid), g_strdup(wanted), NULL, "cpu" };

		if (op_cpuid_is_x86(row.pattern))
			*strrchr(row.pattern, '-') = '\0'; /* for every stepping */
		g_array_append_val(rows, row);
	}
	if (rows->len)
		return g_steal_pointer(&rows);
	op_set_error(error, OP_ERROR_NOT_FOUND,
		     "No " MAPFILE " names a file of core events in %s.\n"
		     "If its files are for one CPU, say which with --cpuid.",
		     directory);
	return NULL;
}
