#include "libop/session/load.h"

#include <fcntl.h>

#include "libop/session/jit_code.h"
#include "libop/session/journal.h"
#include "libop/session/merge.h"
#include "libop/session/sample_file.h"
#include "libop/session/sample_tree.h"
#include "libop/session/statistics.h"
#include "libutil/clock.h"
#include "libutil/error.h"

struct survey {
	GHashTable *stamps;
	const char *dir_name;
	GPtrArray *warnings;
	char *grown; /* a file that has more samples than we wrote */
};

static bool survey_file(const char *path, int dir, const char *name, void *data,
			GError **error G_GNUC_UNUSED)
{
	struct survey *survey = data;
	const struct op_file_stamp *stamp = g_hash_table_lookup(survey->stamps, path);
	g_autoptr(GError) fault = NULL;
	g_autoptr(GArray) entries = NULL;
	struct op_sample_header header;
	struct stat status;
	uint64_t total, written = stamp ? stamp->total : 0;

	if (stamp && !fstatat(dir, name, &status, 0) &&
	    op_nanoseconds(status.st_mtim) == stamp->mtime)
		return true;
	entries = op_sample_file_read(dir, name, &header, &fault);
	total = entries ? op_sample_entries_total((const void *)entries->data, entries->len) : 0;
	if (total < written || fault)
		op_note(survey->warnings, "warning: %s/%s is damaged: %s.", survey->dir_name, path,
			fault ? fault->message : "it has lost samples");
	else if (total > written && !survey->grown)
		survey->grown = g_strdup(path);
	return true;
}

static bool appended_to(int dir, const char *dir_name, GHashTable *stamps, GPtrArray *warnings)
{
	struct survey survey = { stamps, dir_name, warnings, NULL };

	op_sample_tree_walk(dir, survey_file, &survey, NULL);
	if (!survey.grown)
		return false;
	op_note(warnings,
		"warning: samples were added to %s/%s by another program, so the sample files are "
		"read instead of the journal.",
		dir_name, survey.grown);
	g_free(survey.grown);
	return true;
}

static op_session *load_sample_files(int dir, const char *dir_name, GPtrArray *warnings,
				     GError **error)
{
	g_autoptr(op_session) session = op_session_new();

	if (!op_sample_tree_read(dir, dir_name, session, warnings, error))
		return NULL;
	if (session->runs->len)
		op_statistics_read(dir, &op_session_run(session, 0)->totals);
	return g_steal_pointer(&session);
}

/*
 * Takes over @readable, all that a journal with no closing chunk yielded.  With no @fault that is
 * normal for a run that has not finished, and then the sample files never hold more.
 */
static op_session *salvage(int dir, const char *dir_name, op_session *readable, const GError *fault,
			   GPtrArray *warnings)
{
	g_autoptr(GPtrArray) of_files = g_ptr_array_new_with_free_func(g_free);
	op_session *files = load_sample_files(dir, dir_name, of_files, NULL);
	bool use_files = files && op_session_totals(files).attributed >
					  op_session_totals(readable).attributed;

	if (fault || use_files)
		op_note(warnings, "warning: %s/" OP_JOURNAL_PATH ": %s; %s.", dir_name,
			fault ? fault->message : "its end is missing",
			use_files ? "the sample files are read instead" :
				    "only what comes before is read");
	if (use_files)
		g_ptr_array_extend_and_steal(warnings, g_steal_pointer(&of_files));
	if (files)
		op_session_free(use_files ? readable : files);
	return use_files ? files : readable;
}

static op_session *load(int dir, const char *dir_name, GPtrArray *warnings, GError **error)
{
	g_autoptr(GError) fault = NULL;
	op_autofd fd = op_open_regular(dir, OP_JOURNAL_PATH, &fault);
	g_autoptr(GHashTable) stamps = NULL;
	g_autoptr(op_session) session = NULL;

	if (op_error_is(fault, OP_ERROR_NOT_FOUND))
		return load_sample_files(dir, dir_name, warnings, error);
	session = op_session_new();
	if (fd < 0 || !op_journal_read(fd, session, &stamps, &fault) || !stamps)
		return salvage(dir, dir_name, g_steal_pointer(&session), fault, warnings);
	if (appended_to(dir, dir_name, stamps, warnings))
		return load_sample_files(dir, dir_name, warnings, error);
	return g_steal_pointer(&session);
}

op_session *op_session_load(int dir, const char *dir_name, GPtrArray *warnings, GError **error)
{
	op_session *session = load(dir, dir_name, warnings, error);

	for (uint32_t i = 0; session && i < session->runs->len; i++)
		op_session_run(session, i)->origin = op_session_intern(session, dir_name);
	if (session)
		op_jit_objects_read(dir, dir_name, session, warnings);
	return session;
}

/* OProfile's mtime is all there is to show that the file is still the one that it sampled. */
static op_image *open_unchanged(const struct op_session_image *image)
{
	g_autoptr(op_elf_file) file = NULL;

	if (image->naming == OP_NAMED_NOT_YET && image->kind == OP_IMAGE_FILE)
		file = op_elf_file_open(image->path, OP_ELF_COPY, NULL);
	if (!file || file->identity.mtime != image->file_mtime)
		return NULL;
	return op_image_new(g_steal_pointer(&file), OP_KEYS_FILE_OFFSET, NULL);
}

op_session *op_session_name_unchanged(op_session *found)
{
	op_session *session;

	for (uint32_t id = 0; id < found->images.len; id++) {
		struct op_session_image *image = &found->images.rows[id];
		g_autoptr(op_image) code = open_unchanged(image);

		if (!code)
			continue;
		op_session_name_image(found, id, code);
		op_session_image_identify(image, op_image_identity(code));
		image->naming = op_image_has_all_symbols(code) ? OP_NAMED_FULLY : OP_NAMED_PARTLY;
	}
	/* Images have new keys now, under which a copy files them. */
	session = op_session_new();
	op_session_merge(session, found);
	return session;
}
