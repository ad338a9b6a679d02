#include "libop/profile/sessions.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "libop/profile/same_builds.h"
#include "libop/session/load.h"
#include "libop/session/merge.h"
#include "libop/session/statistics.h"
#include "libop/session/store.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/tree.h"

char *op_find_session_dir(const op_spec *spec, const char *session_dir)
{
	const char *archive = op_spec_archive(spec);
	g_autofree char *archived =
		archive ? g_build_filename(archive, OP_SYSTEM_SESSION_DIR, NULL) : NULL;

	if (archived)
		session_dir = archived;
	else if (!session_dir && !g_file_test(OP_DEFAULT_SESSION_DIR, G_FILE_TEST_IS_DIR) &&
		 g_file_test(OP_SYSTEM_SESSION_DIR, G_FILE_TEST_IS_DIR))
		session_dir = OP_SYSTEM_SESSION_DIR;
	return g_canonicalize_filename(session_dir ? session_dir : OP_DEFAULT_SESSION_DIR, NULL);
}

static void list_under(const op_spec *spec, const char *session_dir, GHashTable *seen,
		       GPtrArray *paths)
{
	const GArray *named = spec->items[OP_SPEC_SESSION];
	g_autofree char *top = g_canonicalize_filename(session_dir, NULL);
	g_autofree char *samples = g_build_filename(top, "samples", NULL);

	for (unsigned i = 0; i < (named ? named->len : 1); i++) {
		const char *name = named ? op_spec_item(spec, OP_SPEC_SESSION, i)->text : "current";
		g_autofree char *path =
			g_canonicalize_filename(name, *name == '.' ? NULL : samples);

		if ((spec->items[OP_SPEC_NOT_SESSION] &&
		     op_spec_allows_word(spec, OP_SPEC_NOT_SESSION, name)) ||
		    g_hash_table_contains(seen, path))
			continue;
		g_hash_table_add(seen, path);
		g_ptr_array_add(paths, g_steal_pointer(&path));
	}
}

GStrv op_list_sessions(const op_spec *spec, const char *session_dir)
{
	const GArray *directories = spec->items[OP_SPEC_DIRECTORY];
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *paths = g_ptr_array_new();

	if (!directories)
		list_under(spec, session_dir, seen, paths);
	for (unsigned i = 0; directories && i < directories->len; i++)
		list_under(spec, op_spec_item(spec, OP_SPEC_DIRECTORY, i)->text, seen, paths);
	g_ptr_array_add(paths, NULL);
	return (GStrv)g_ptr_array_free(paths, false);
}

static void warn_of_unfinished(const struct op_run *run, bool is_last, const char *path,
			       GPtrArray *warnings)
{
	g_autofree char *samples = g_path_get_dirname(path);
	g_autofree char *recording = g_build_filename(samples, OP_RECORDING_NAME, NULL);
	bool is_latest = is_last && g_str_has_suffix(path, "/current");
	int writer = is_latest ? op_store_writer(samples) : 0;

	if (writer)
		op_note(warnings, "note: process %d is still recording %s.", writer, path);
	else if (is_latest && !run->totals.attributed && g_file_test(recording, G_FILE_TEST_EXISTS))
		op_note(warnings,
			"warning: a recording in %s was cut short before it was converted.\n"
			"Give %s to opimport before operf runs here again.",
			path, recording);
	else
		op_note(warnings,
			"warning: a recording in %s was cut short; its last second or so is "
			"missing.",
			path);
}

static void warn_of_gaps(const op_session *session, const char *path, GPtrArray *warnings)
{
	struct op_run_totals totals = op_session_totals(session);
	g_autofree char *samples = g_path_get_dirname(path);

	if (op_losses_matter(&totals))
		op_note(warnings,
			"WARNING: Lost samples detected! See %s/operf.log for details.\nThe kernel "
			"lost %" PRIu64 ", and %" PRIu64 " were in no known code; %" PRIu64
			" are reported.",
			samples, totals.lost, totals.unmapped, totals.attributed);
	if (totals.throttles)
		op_note(warnings,
			"WARNING! Some of the events were throttled. The kernel paused sampling, "
			"so busy periods count for too little; a larger count avoids that.");
	for (uint32_t i = 0; i < session->runs->len; i++) {
		const struct op_run *run = op_session_run(session, i);

		if (run->missed_cpus)
			op_note(warnings,
				"warning: a recording in %s lacks what ran on CPUs that came "
				"online during it.",
				path);
		if (!run->finished)
			warn_of_unfinished(run, i + 1 == session->runs->len, path, warnings);
	}
}

/* A line on the sessions beside the missing one at @path, or "". */
static char *list_neighbours(const char *path)
{
	g_autofree char *samples = g_path_get_dirname(path), *list = NULL;
	g_autoptr(GPtrArray) names = NULL;

	if (!g_str_has_suffix(samples, "/samples"))
		return g_strdup("");
	names = op_list_directory(samples, NULL);
	for (unsigned i = names->len; i-- > 0;) {
		const char *name = names->pdata[i];
		g_autofree char *other = g_build_filename(samples, name, NULL);

		if (*name == '.' || !g_file_test(other, G_FILE_TEST_IS_DIR))
			g_ptr_array_remove_index(names, i);
	}
	if (!names->len)
		return g_strdup("");
	g_ptr_array_add(names, NULL);
	list = g_strjoinv(", ", (char **)names->pdata);
	return g_strconcat("\nThere are: ", list, NULL);
}

static op_session *load_one(const char *path, GPtrArray *warnings, GError **error)
{
	op_autofd dir = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	op_session *session;

	if (dir < 0 && errno == ENOENT) {
		g_autofree char *others = list_neighbours(path);

		op_set_error(error, OP_ERROR_NOT_FOUND, "There is no session %s.%s", path, others);
		return NULL;
	}
	if (dir < 0) {
		op_set_errno_error(error, "cannot open %s", path);
		return NULL;
	}
	session = op_session_load(dir, path, warnings, error);
	if (session)
		warn_of_gaps(session, path, warnings);
	return session;
}

op_session *op_load_sessions(char *const *paths, GPtrArray *warnings, GError **error)
{
	g_autoptr(op_session) sum = NULL;
	g_autoptr(op_same_builds) builds = NULL;

	for (char *const *path = paths; *path; path++) {
		g_autoptr(op_session) session = load_one(*path, warnings, error);

		if (!session)
			return NULL;
		if (sum) {
			op_same_builds_rename(builds, session);
			op_session_merge(sum, session);
		} else {
			sum = g_steal_pointer(&session);
			builds = op_same_builds_new(sum);
		}
	}
	return sum ? g_steal_pointer(&sum) : op_session_new();
}
