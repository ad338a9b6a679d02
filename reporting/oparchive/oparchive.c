#include <elfutils/libdwelf.h>

#include "libop/image/debug_file.h"
#include "libop/image/debug_section.h"
#include "libop/image/inlines.h"
#include "libop/profile/extract.h"
#include "libop/profile/sessions.h"
#include "libutil/text.h"
#include "reporting/oparchive/archive_session.h"
#include "reporting/request.h"

static const struct op_program program = {
	.name = "oparchive",
	.synopsis = "--output-directory=DIR [ options ] [ profile specification ]",
	.about = "Copies a profile with its binaries and debug files, so that any machine can "
		 "report\n"
		 "on it: opreport archive:DIR",
};

static bool add_dwo_file(op_archive *archive, op_inlines *inlines, Dwarf_Die *skeleton,
			 const char *place, GError **error)
{
	g_autoptr(op_dwo) dwo = op_inlines_open_dwo(inlines, skeleton);
	g_autofree char *dwo_place = dwo ? op_dwo_archived_path(dwo, skeleton, place) : NULL;

	return !dwo || op_archive_add(archive, op_dwo_path(dwo), dwo_place, error);
}

static bool add_dwo_files(op_archive *archive, op_image *image, const char *place, GError **error)
{
	const op_elf_file *file = op_image_dwarf_file(image);
	g_autoptr(op_dwarf) dwarf = NULL;
	g_autoptr(op_inlines) inlines = NULL;

	/* Every skeleton needs this section, and starting libdw can be slow. */
	if (file && op_has_debug_section(file, ".debug_addr"))
		dwarf = op_dwarf_open(file, op_image_shared_dwarf_file(image));
	if (!dwarf)
		return true;
	inlines = op_inlines_new(image, dwarf);
	for (Dwarf_Die unit = { 0 }; op_dwarf_next_unit(dwarf, &unit);)
		if (op_dwo_name(&unit) && !add_dwo_file(archive, inlines, &unit, place, error))
			return false;
	return true;
}

static char *debug_file_place(op_image *image, const char *place)
{
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(op_image_file(image)->elf, &checksum);
	g_autofree char *directory = g_path_get_dirname(place);

	return link ? g_build_filename(directory, ".debug", op_base_name(link), NULL) :
		      op_debug_path_by_id("", &op_image_debug_file(image)->identity.build_id);
}

/* Each goes where readers of the archive look for it. */
static bool add_debug_files(op_archive *archive, op_image *image, const char *place, GError **error)
{
	const op_elf_file *separate = op_image_debug_file(image);
	const op_elf_file *shared = op_image_shared_dwarf_file(image);
	g_autofree char *separate_place = separate ? debug_file_place(image, place) : NULL;
	g_autofree char *shared_place =
		shared ? op_debug_path_by_id("", &shared->identity.build_id) : NULL;

	return (!separate || op_archive_add(archive, separate->path, separate_place, error)) &&
	       (!shared || op_archive_add(archive, shared->path, shared_place, error)) &&
	       add_dwo_files(archive, image, place, error);
}

/* OProfile keeps no names of kernel code, and the running kernel cannot be copied. */
static void keep_names(op_session *session, uint32_t id, op_image *code)
{
	op_session_name_image(session, id, code);
	session->images.rows[id].naming = OP_NAMED_FULLY;
}

static bool add_binary(op_archive *archive, op_profile *profile, uint32_t id, GError **error)
{
	const struct op_session_image *sampled = op_profile_image(profile, id);
	op_image *image = NULL;
	const op_elf_file *file;
	const char *place;

	/* Generated code is part of the session. */
	if (sampled->kind != OP_IMAGE_ANONYMOUS)
		image = op_binaries_open(profile->binaries, id);
	file = image ? op_image_file(image) : NULL;
	if (image && !file && sampled->naming == OP_NAMED_NOT_YET)
		keep_names(profile->session, id, image);
	if (!file)
		return true;
	/* A module is sampled by its name alone. */
	place = sampled->kind == OP_IMAGE_KERNEL_PART ? file->path : sampled->path;
	return op_archive_add(archive, file->path, place, error) &&
	       add_debug_files(archive, image, place, error);
}

static bool add_binaries(op_archive *archive, op_profile *profile, GError **error)
{
	g_autofree bool *needed = op_profile_selected_images(profile);

	for (uint32_t id = 0; id < profile->session->images.len; id++)
		if (needed[id] && !add_binary(archive, profile, id, error))
			return false;
	return true;
}

static bool add_from(op_archive *archive, const char *session_dir, const char *name, GError **error)
{
	g_autofree char *source = g_build_filename(session_dir, name, NULL);
	g_autofree char *place = g_build_filename(OP_SYSTEM_SESSION_DIR, name, NULL);

	return op_archive_add(archive, source, place, error);
}

static bool add_sessions(op_archive *archive, const op_profile *profile, GError **error)
{
	g_autofree char *dir = op_find_session_dir(profile->spec, profile->options.session_dir);
	g_auto(GStrv) paths = op_list_sessions(profile->spec, dir);
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **path = paths; *path; path++) {
		if (!g_hash_table_add(names, (void *)op_base_name(*path)))
			return op_fail(
				error, OP_ERROR_INVALID,
				"two sessions are called %s; give each an archive of its own.",
				op_base_name(*path));
		if (!op_archive_session(archive, profile, *path, error))
			return false;
	}
	if (archive->dir >= 0 && strcmp(dir, OP_SYSTEM_SESSION_DIR) != 0)
		fprintf(stderr,
			"NOTE: The sample data in this archive is located at %s\n"
			"and is being moved to the standard location of " OP_SYSTEM_SESSION_DIR
			"/.\n",
			dir);
	return add_from(archive, dir, "abi", error) &&
	       add_from(archive, dir, "samples/operf.log", error);
}

static bool make_archive(op_request *request, const char *output, bool list, GError **error)
{
	g_autoptr(op_profile) profile = NULL;
	g_auto(op_archive) archive = { 0 };

	if (!list && !(output && *output))
		return op_fail(error, OP_ERROR_INVALID, "Requires --output-directory option.");
	profile = op_request_load(request, request->words, "session-dir", error);
	return profile && op_archive_open(&archive, list ? NULL : output, error) &&
	       add_binaries(&archive, profile, error) && add_sessions(&archive, profile, error);
}

int main(int argc, const char **argv)
{
	g_autoptr(GError) error = NULL;
	g_auto(op_request) request = { 0 };
	g_autofree char *output = NULL;
	int list = 0;
	const struct poptOption table[] = {
		{ "output-directory", 'o', POPT_ARG_STRING, &output, 0, "make the archive here",
		  "DIR" },
		{ "list-files", 'l', POPT_ARG_NONE, &list, 0,
		  "only name the files that it would hold", NULL },
		POPT_TABLEEND,
	};

	if (op_request_parse(&request, &program, argc, argv, table, OP_TAKES_EXCLUDE_DEPENDENT,
			     &error))
		make_archive(&request, output, list, &error);
	return op_request_finish(&request, error);
}
