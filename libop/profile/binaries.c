#include "libop/profile/binaries.h"

#include <fcntl.h>

#include "libop/image/kernel.h"
#include "libop/profile/image_path.h"
#include "libop/record/record.h"
#include "libop/session/jit_code.h"
#include "libutil/error.h"
#include "libutil/file.h"
#include "libutil/parallel.h"
#include "libutil/text.h"

struct binary {
	op_image *image;
	op_lines *lines;
	char *warning; /* not yet given */
	bool sought, lines_sought, dwo_missed;
};

struct op_binaries {
	op_session *session;
	struct op_binary_search search;
	char *root;
	GPtrArray *warnings;
	op_debuginfod *servers;
	GArray *all;	       /* of struct binary, by image id */
	GHashTable *in_dirs;   /* an index of search.dirs; NULL until it is needed */
	GHashTable *generated; /* image id -> functions; likewise */
	bool any_unusable, mtime_explained;
};

static void clear_binary(void *data)
{
	struct binary *binary = data;

	g_clear_pointer(&binary->lines, op_lines_free);
	g_clear_pointer(&binary->image, op_image_free);
	g_free(binary->warning);
}

op_binaries *op_binaries_new(op_session *session, const struct op_binary_search *search,
			     GPtrArray *warnings)
{
	op_binaries *binaries = g_new0(op_binaries, 1);

	binaries->session = session;
	binaries->search = *search;
	binaries->root = search->root ? g_canonicalize_filename(search->root, NULL) : g_strdup("");
	binaries->warnings = warnings;
	binaries->servers = op_debuginfod_new(warnings);
	binaries->all = g_array_new(false, true, sizeof(struct binary));
	g_array_set_clear_func(binaries->all, clear_binary);
	return binaries;
}

void op_binaries_free(op_binaries *binaries)
{
	g_array_unref(binaries->all);
	g_clear_pointer(&binaries->generated, g_hash_table_unref);
	g_clear_pointer(&binaries->in_dirs, g_hash_table_unref);
	g_clear_pointer(&binaries->servers, op_debuginfod_free);
	g_free(binaries->root);
	g_free(binaries);
}

static const GPtrArray *find_in_dirs(op_binaries *binaries, const struct op_session_image *image)
{
	if (!binaries->in_dirs)
		binaries->in_dirs = op_image_path_index(binaries->root, binaries->search.dirs);
	return op_image_path_find(binaries->in_dirs, image);
}

/* On failure, *@problem ends the sentence that begins with the path. */
static op_elf_file *open_candidate(const char *path, const struct op_session_image *image,
				   const char **problem)
{
	struct op_identity wanted = op_session_image_identity(image);
	g_autoptr(GError) error = NULL;
	g_autoptr(op_elf_file) file = op_elf_file_open(path, OP_ELF_MAP, &error);

	if (file &&
	    (image->naming == OP_NAMED_NOT_YET || op_identity_matches(&wanted, &file->identity)))
		return g_steal_pointer(&file);
	if (file && !wanted.build_id.size && !wanted.size)
		*problem =
			"has no build id and could not be opened while it was profiled, so it is "
			"not known to be the same binary. Its source lines and code are not shown.";
	else if (file)
		*problem =
			"differs from the binary that was profiled, so its source lines and code "
			"are not shown. Profile it again, or point --image-path at the old build.";
	else if (op_error_is(error, OP_ERROR_NOT_FOUND))
		*problem = "could not be found.";
	else if (op_error_is(error, OP_ERROR_CORRUPT))
		*problem = "is not in a usable binary format.";
	else
		*problem = "could not be read.";
	return NULL;
}

static op_elf_file *open_file(op_binaries *binaries, const struct op_session_image *image,
			      const char **problem)
{
	g_autofree char *path = g_build_filename(binaries->root, image->path, NULL);
	op_elf_file *file = NULL;
	const GPtrArray *others;

	*problem = "could not be found.";
	if (image->kind != OP_IMAGE_KERNEL_PART)
		file = open_candidate(path, image, problem);
	others = file ? NULL : find_in_dirs(binaries, image);
	if (others && others->len > 1 && image->naming == OP_NAMED_NOT_YET) {
		*problem = "matches more than one file: detailed profile will not be provided.";
		return NULL;
	}
	for (unsigned i = 0; others && !file && i < others->len; i++)
		file = open_candidate(others->pdata[i], image, problem);
	return file ? file :
		      op_debuginfod_fetch(binaries->servers, OP_DOWNLOAD_BINARY, &image->build_id);
}

/* An mtime is all that OProfile keeps, and copying loses it, so a mismatch proves nothing. */
static char *doubt_mtime(op_binaries *binaries, const struct op_session_image *image,
			 const op_elf_file *file)
{
	bool explained = binaries->mtime_explained;

	if (image->naming != OP_NAMED_NOT_YET || image->file_mtime == file->identity.mtime)
		return NULL;
	if (!image->file_mtime)
		return g_strdup_printf(
			"warning: could not check that the binary file %s has not been "
			"modified since the profile was taken. Results may be inaccurate.",
			file->path);
	binaries->mtime_explained = true;
	return g_strdup_printf(
		"warning: the last modified time of the binary file does not match that "
		"of the sample file for %s%s",
		file->path,
		explained ? "" : "\nIf it was rebuilt, not just copied, its names are wrong.");
}

/* Sample files do not say which kernel they are of; this one is the only guess there is. */
static void seek_kallsyms(op_binaries *binaries, const struct op_session_image *image,
			  struct binary *binary)
{
	uint64_t size;

	if (image->naming != OP_NAMED_NOT_YET)
		return;
	if (!binaries->search.from_elsewhere && op_kernel_text_start())
		binary->image = op_kernel_image(&size);
	binary->warning = g_strdup(
		binary->image ?
			"warning: the session has no kernel symbols; those of the running kernel "
			"are used, which is right only if it is the one that was profiled." :
			"warning: the session has no kernel symbols, and those of the kernel that "
			"was profiled cannot be had.");
}

static op_image *generated_image(op_binaries *binaries, uint32_t id)
{
	if (!binaries->generated)
		binaries->generated = op_jit_functions_by_image(binaries->session);
	return op_jit_image_new(g_hash_table_lookup(binaries->generated, GUINT_TO_POINTER(id)));
}

static bool never_had_file(const struct op_session_image *image)
{
	/* The kernel generates code too, such as BPF programs. */
	return image->kind == OP_IMAGE_ANONYMOUS ||
	       !strcmp(image->path, "/" OP_HIDDEN_KERNEL_PATH) ||
	       (image->kind == OP_IMAGE_KERNEL_PART && image->naming == OP_NAMED_FULLY &&
		!image->build_id.size && !image->size);
}

static struct binary *seek(op_binaries *binaries, uint32_t id)
{
	const struct op_session_image *image = &binaries->session->images.rows[id];
	struct binary *binary;
	const char *problem;
	op_elf_file *file;

	if (id >= binaries->all->len)
		g_array_set_size(binaries->all, binaries->session->images.len);
	binary = &g_array_index(binaries->all, struct binary, id);
	if (binary->sought)
		return binary;
	binary->sought = true;
	if (op_image_has_jit_symbols(image))
		binary->image = generated_image(binaries, id);
	if (never_had_file(image))
		return binary;
	if (!strcmp(image->path, OP_KALLSYMS_PATH)) {
		seek_kallsyms(binaries, image, binary);
		return binary;
	}
	file = open_file(binaries, image, &problem);
	binary->warning = file ? doubt_mtime(binaries, image, file) :
				 g_strdup_printf("warning: %s %s", image->path, problem);
	binary->image = op_image_new(
		file, image->kind == OP_IMAGE_FILE ? OP_KEYS_FILE_OFFSET : OP_KEYS_TEXT_OFFSET,
		binaries->root);
	if (binary->image)
		op_image_use_servers(binary->image, binaries->servers);
	return binary;
}

op_image *op_binaries_open(op_binaries *binaries, uint32_t image)
{
	struct binary *binary = seek(binaries, image);

	if (binary->warning) {
		binaries->any_unusable |= !binary->image;
		g_ptr_array_add(binaries->warnings, g_steal_pointer(&binary->warning));
	}
	return binary->image;
}

const char *op_binaries_real_path(op_binaries *binaries, const char *name)
{
	const struct op_session_image image = { .path = name };
	g_autofree char *rooted = NULL;
	const GPtrArray *others;

	if (*name != '/' ||
	    (!*binaries->root && !(binaries->search.dirs && *binaries->search.dirs)))
		return name;
	rooted = g_build_filename(binaries->root, name, NULL);
	if (g_file_test(rooted, G_FILE_TEST_EXISTS))
		return op_session_intern(binaries->session, rooted);
	others = find_in_dirs(binaries, &image);
	return others && others->len == 1 ? others->pdata[0] : name;
}

bool op_binaries_any_unusable(const op_binaries *binaries)
{
	return binaries->any_unusable;
}

/* The file to name @id from, if that would add anything. */
static op_image *better_names(op_binaries *binaries, uint32_t id)
{
	const struct op_session_image *image = &binaries->session->images.rows[id];
	op_image *code;

	if (image->naming == OP_NAMED_FULLY)
		return NULL;
	if (image->naming == OP_NAMED_NOT_YET)
		return op_binaries_open(binaries, id);
	code = seek(binaries, id)->image;
	/* Without an mtime, it was never open while it was recorded. */
	return code && (!image->file_mtime || op_image_has_all_symbols(code)) ? code : NULL;
}

void op_binaries_name_sites(op_binaries *binaries, const bool *wanted)
{
	op_session *session = binaries->session;
	g_autofree op_image **sources = g_new0(op_image *, session->images.len);

	for (uint32_t id = 0; id < session->images.len; id++)
		if (wanted[id])
			sources[id] = better_names(binaries, id);
	for (uint32_t site = 0; site < session->sites.len; site++)
		if (sources[session->sites.rows[site].image])
			op_session_name_site(session, site,
					     sources[session->sites.rows[site].image]);
}

static op_lines *seek_lines(op_binaries *binaries, uint32_t image)
{
	struct binary *binary = seek(binaries, image);

	if (binary->image && !binary->lines_sought)
		binary->lines = op_lines_open(binary->image);
	binary->lines_sought = true;
	return binary->lines;
}

struct preparation {
	GPtrArray *lines;
	bool for_inlined;
};

static void get_ready(size_t index, void *data)
{
	const struct preparation *all = data;

	op_lines_get_ready(all->lines->pdata[index], all->for_inlined);
}

void op_binaries_prepare_lines(op_binaries *binaries, const bool *wanted, bool for_inlined)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new();

	for (uint32_t id = 0; id < binaries->session->images.len; id++)
		if (wanted[id] && seek_lines(binaries, id))
			g_ptr_array_add(lines, seek_lines(binaries, id));
	op_run_in_parallel(lines->len, get_ready, &(struct preparation){ lines, for_inlined });
}

op_lines *op_binaries_lines(op_binaries *binaries, uint32_t image)
{
	return op_binaries_open(binaries, image) ? seek_lines(binaries, image) : NULL;
}

struct op_source_line op_binaries_line(op_binaries *binaries, uint32_t image, uint64_t address)
{
	op_lines *lines = op_binaries_lines(binaries, image);

	return lines ? op_lines_find(lines, address) : (struct op_source_line){ 0 };
}

void op_binaries_inlined(op_binaries *binaries, uint32_t image, uint64_t address, GArray *calls)
{
	op_lines *lines = op_binaries_lines(binaries, image);
	struct binary *binary = &g_array_index(binaries->all, struct binary, image);
	const char *missing;

	g_array_set_size(calls, 0);
	missing = lines ? op_lines_find_inlined(lines, address, calls) : NULL;
	if (!missing || binary->dwo_missed)
		return;
	binary->dwo_missed = true;
	op_note(binaries->warnings,
		"warning: %s is missing, damaged or from another build, so some inlined functions "
		"of %s are not shown. Put its .dwo files back where they were compiled, or its "
		".dwp file beside it.",
		missing, binaries->session->images.rows[image].path);
}
