#include "reporting/oparchive/archive_session.h"

#include <fcntl.h>
#include <unistd.h>

#include "libop/profile/extract.h"
#include "libop/profile/sessions.h"
#include "libop/record/record.h"
#include "libop/session/jit_code.h"
#include "libop/session/journal.h"
#include "libop/session/sample_path.h"
#include "libop/session/sample_tree.h"
#include "libop/session/statistics.h"
#include "libutil/error.h"
#include "libutil/text.h"
#include "libutil/tree.h"

#define SAMPLES_PLACE OP_SYSTEM_SESSION_DIR "/samples"

struct copier {
	op_archive *archive;
	const op_profile *profile;
	const char *path;
};

/* Reports do not call anonymous code by its label. */
static const char *name_of(const op_session *session, const struct op_session_image *image)
{
	uint32_t id = op_table_find(&session->images, image);

	return id == OP_NONE ? image->path : session->images.rows[id].name;
}

static bool selects_sample_file(const op_profile *profile, const char *text)
{
	const op_spec *spec = profile->spec;
	struct op_sample_path path;

	if (!op_sample_path_parse(text, profile->session, &path))
		return false;
	if (profile->options.exclude_dependent &&
	    (path.image.path != path.app.path ||
	     (path.callee.path && path.callee.path != path.app.path)))
		return false;
	return op_spec_allows_images(spec, path.app.path, name_of(profile->session, &path.image)) &&
	       op_spec_allows_context(spec, (struct op_spec_context){ path.event, path.count,
								      path.unit_mask, path.tgid,
								      path.tid, path.cpu });
}

/* TGID.jo holds the code that the process TGID generated. */
static bool selects_object(const op_profile *profile, const char *name)
{
	uint64_t tgid = g_ascii_strtoull(name, NULL, 10);

	for (unsigned i = 0; i < profile->selected->len; i++) {
		uint32_t site = op_profile_selected(profile, i)->site;
		const struct op_session_image *image =
			op_profile_image(profile, profile->session->sites.rows[site].image);

		if (image->tgid == tgid)
			return true;
	}
	return false;
}

static bool copy(const char *path, int dir G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
		 void *data, GError **error)
{
	const struct copier *copier = data;
	g_autofree char *source = g_build_filename(copier->path, path, NULL);
	g_autofree char *place =
		g_build_filename(SAMPLES_PLACE, op_base_name(copier->path), path, NULL);

	return op_archive_add(copier->archive, source, place, error);
}

static bool copy_if_selected(const char *path, int dir, const char *name, void *data,
			     GError **error)
{
	const struct copier *copier = data;
	bool selected = g_str_has_suffix(name, OP_JIT_OBJECT_SUFFIX) ?
				selects_object(copier->profile, name) :
				selects_sample_file(copier->profile, path);

	return !selected || copy(path, dir, name, data, error);
}

/* A journal cannot be cut up by file, and may have no sample files beside it yet. */
static bool write_afresh(int dir, const op_profile *profile, const char *path, GError **error)
{
	g_autoptr(op_session) part = op_profile_extract(profile, path);
	g_autoptr(GHashTable) stamps = op_file_stamps_new();
	g_autoptr(op_journal) journal = op_journal_create(dir, part, error);

	return journal && op_sample_tree_write(dir, -1, part, stamps, error) &&
	       op_statistics_write(dir, part, error) && op_journal_close(journal, stamps, error);
}

/* What an earlier archive left there would be added to these samples.  -1 on failure. */
static int make_room(const op_archive *archive, const char *path, GError **error)
{
	const char *name = op_base_name(path);
	op_autofd samples = op_archive_directory(archive, SAMPLES_PLACE, error);

	if (samples >= 0 && op_is_same_file(samples, name, path))
		op_set_error(error, OP_ERROR_INVALID,
			     "%s would be archived over itself; choose another --output-directory.",
			     path);
	else if (samples >= 0 && op_remove_tree(samples, name, error))
		return op_make_directory(samples, name, 0777, error);
	return -1;
}

/* Only a journal can hold the kernel's names. */
static bool needs_journal(const op_profile *profile, int session_dir)
{
	for (uint32_t id = 0; id < profile->session->images.len; id++)
		if (!strcmp(op_profile_image(profile, id)->path, OP_KALLSYMS_PATH) &&
		    op_profile_image(profile, id)->naming != OP_NAMED_NOT_YET)
			return true;
	return !faccessat(session_dir, OP_JOURNAL_PATH, F_OK, 0);
}

bool op_archive_session(op_archive *archive, const op_profile *profile, const char *path,
			GError **error)
{
	struct copier copier = { archive, profile, path };
	op_autofd from = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (from < 0)
		return op_fail_errno(error, "cannot open %s", path);
	if (archive->dir >= 0) {
		op_autofd to = make_room(archive, path, error);

		if (to < 0 || needs_journal(profile, from))
			return to >= 0 && write_afresh(to, profile, path, error);
	}
	return op_walk_files(from, "stats", copy, &copier, error) &&
	       copy(OP_JOURNAL_PATH, from, NULL, &copier, error) &&
	       op_walk_files(from, "{kern}", copy_if_selected, &copier, error) &&
	       op_walk_files(from, "{root}", copy_if_selected, &copier, error);
}
