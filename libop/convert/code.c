#include "libop/convert/code.h"

#include <sys/sysmacros.h>

#include "libop/convert/mapped_file.h"
#include "libop/image/kernel_parts.h"
#include "libop/image/vdso.h"

#define DELETED " (deleted)"
/* Files are opened when they are mapped, before they can vanish; beyond this, when they are hit. */
#define MOST_OPENED_EARLY 500

struct op_code {
	struct op_session_image row;
	uint32_t id; /* in the session; OP_NONE until it is hit */
	op_image *image;
	struct op_mapped_file file; /* if it is one, in which case the image is its own */
	bool sought;
};

struct known_file {
	struct op_mapped_file file;
	op_code *code;
};

struct op_codes {
	op_session *session;
	struct op_code_sources sources;
	GPtrArray *all;
	op_image *compat_vdso; /* one of the sources, but ours */
	OP_TABLE(struct known_file) files;
};

static void free_code(void *data)
{
	op_code *code = data;

	if (code->row.kind == OP_IMAGE_FILE || code->row.kind == OP_IMAGE_KERNEL_PART)
		g_clear_pointer(&code->image, op_image_free);
	g_free(code);
}

op_codes *op_codes_new(op_session *session, const struct op_code_sources *sources)
{
	op_codes *codes = g_new0(op_codes, 1);

	codes->session = session;
	codes->sources = *sources;
	codes->all = g_ptr_array_new_with_free_func(free_code);
	op_table_init(&codes->files, struct known_file, file.time);
	return codes;
}

void op_codes_free(op_codes *codes)
{
	g_ptr_array_unref(codes->all);
	g_clear_pointer(&codes->compat_vdso, op_image_free);
	op_table_clear(&codes->files.base);
	g_free(codes);
}

static op_code *add_code(op_codes *codes, enum op_image_kind kind, const char *path)
{
	op_code *code = g_new0(op_code, 1);

	code->row.kind = kind;
	code->row.path = op_session_intern(codes->session, path);
	code->id = OP_NONE;
	code->sought = kind != OP_IMAGE_FILE;
	g_ptr_array_add(codes->all, code);
	return code;
}

const struct op_code_sources *op_codes_sources(const op_codes *codes)
{
	return &codes->sources;
}

/* Reports shorten a name to what follows its last slash. */
static const char *intern_label(op_codes *codes, const char *text)
{
	g_autofree char *label = g_strdelimit(g_strdup(text), "/", '_');

	return op_session_intern(codes->session, label);
}

/* Runtimes map shared memory twice, to write code and to run it; but it can hold a binary too. */
static const char *shared_memory_label(op_codes *codes, const struct op_record *mmap)
{
	const char *path = mmap->mmap.path;
	g_autofree char *label = NULL;
	op_code *code;

	if (mmap->mmap.build_id.size ||
	    (!g_str_has_prefix(path, "/memfd:") && !g_str_has_prefix(path, "/SYSV")))
		return NULL;
	code = op_codes_file(codes, mmap, (struct op_ancestors){ 0 });
	if (op_code_image(codes, code))
		return NULL;
	label = g_strconcat("[", op_code_path(code) + 1, "]", NULL);
	return intern_label(codes, label);
}

const char *op_codes_label(op_codes *codes, const struct op_record *mmap)
{
	const char *path = mmap->mmap.path;

	if (!*path || !strcmp(path, "//anon") || g_str_has_prefix(path, "/anon_hugepage") ||
	    !strcmp(path, "/dev/zero") || !strcmp(path, "/dev/zero" DELETED))
		path = "anon";
	else if (*path != '[')
		return shared_memory_label(codes, mmap);
	return intern_label(codes, path);
}

op_image *op_code_image(op_codes *codes, op_code *code)
{
	if (code->sought)
		return code->image;
	if (code->file.path)
		code->image = op_mapped_file_open(&code->file, &codes->sources);
	if (!code->image && code->row.kind == OP_IMAGE_KERNEL_PART && codes->sources.kallsyms)
		code->image = op_module_image(codes->sources.kallsyms, code->row.path + 1,
					      code->file.start, code->file.length);
	code->sought = true;
	return code->image;
}

/* Without a build id, one inode can hold one build after another. */
static bool needs_reopening(const op_code *code)
{
	return !code->image ||
	       (!code->file.build_id.size && !op_elf_file_unchanged(op_image_file(code->image)));
}

static void reopen(op_codes *codes, op_code *code)
{
	/* It was hit in a process that had gone before its file could be opened. */
	uint32_t missed = code->file.build_id.size ? code->id : OP_NONE;

	g_clear_pointer(&code->image, op_image_free);
	code->id = OP_NONE;
	code->sought = false;
	if (missed != OP_NONE || codes->files.len <= MOST_OPENED_EARLY)
		op_code_image(codes, code);
	if (missed != OP_NONE && code->image)
		op_session_name_image(codes->session, missed, code->image);
}

op_code *op_codes_file(op_codes *codes, const struct op_record *mmap, struct op_ancestors ancestors)
{
	const char *path = mmap->mmap.path;
	g_autofree char *shortened = g_str_has_suffix(path, DELETED) ?
					     g_strndup(path, strlen(path) - strlen(DELETED)) :
					     NULL;
	struct known_file key = { .file = {
					  .path = op_session_intern(codes->session,
								    shortened ? shortened : path),
					  .build_id = mmap->mmap.build_id,
					  .device = makedev(mmap->mmap.major, mmap->mmap.minor),
					  .inode = mmap->mmap.inode,
					  .generation = mmap->mmap.generation,
					  .time = mmap->time,
					  .start = mmap->mmap.start,
					  .length = mmap->mmap.length,
					  .pid = mmap->pid,
					  .ancestors = ancestors,
				  } };
	struct known_file *known = op_table_get(&codes->files, &key);
	op_code *code = known->code ? known->code : add_code(codes, OP_IMAGE_FILE, key.file.path);

	known->code = code;
	code->file = key.file;
	if (codes->sources.local && needs_reopening(code))
		reopen(codes, code);
	return code;
}

op_code *op_codes_kernel_part(op_codes *codes, const char *name, op_image *image)
{
	g_autofree char *path = g_strconcat("/", name, NULL);
	op_code *code = add_code(codes, OP_IMAGE_KERNEL_PART, path);

	code->image = image;
	return code;
}

op_code *op_codes_kernel(op_codes *codes, const struct op_mmap *map)
{
	op_code *code;

	if (*map->path == '/') {
		code = add_code(codes, OP_IMAGE_KERNEL_FILE, map->path);
		code->image = codes->sources.kernel;
	} else {
		code = op_codes_kernel_part(codes, map->path, NULL);
		code->sought = false;
	}
	code->file = (struct op_mapped_file){
		.path = map->module_file ? op_session_intern(codes->session, map->module_file) :
					   NULL,
		.build_id = map->build_id,
		.start = map->start,
		.length = map->length,
	};
	return code;
}

void op_codes_notice_vdso(op_codes *codes, const struct op_record *mmap)
{
	const struct op_mmap *map = &mmap->mmap;
	op_image **vdsos = codes->sources.vdsos;

	if (!codes->sources.local || map->start > UINT32_MAX || vdsos[OP_ABI_32] ||
	    codes->compat_vdso || strcmp(map->path, "[vdso]") != 0)
		return;
	codes->compat_vdso = op_process_vdso_image(mmap->pid, map->start, map->length);
	if (codes->compat_vdso)
		vdsos[op_elf_abi(op_image_file(codes->compat_vdso))] = codes->compat_vdso;
}

static op_image *find_vdso(op_codes *codes, uint64_t start, op_code *program)
{
	op_image *const *vdsos = codes->sources.vdsos;
	const op_image *image =
		program && start <= UINT32_MAX ? op_code_image(codes, program) : NULL;

	if (image)
		return vdsos[op_elf_abi(op_image_file(image))];
	if (start > UINT32_MAX)
		return vdsos[OP_ABI_64];
	return vdsos[OP_ABI_32_ON_64] ? NULL : vdsos[OP_ABI_32];
}

op_code *op_codes_anonymous(op_codes *codes, const char *label, uint32_t tgid, uint64_t start,
			    uint64_t end, op_code *program)
{
	op_code *code = add_code(codes, OP_IMAGE_ANONYMOUS, label);

	code->row.tgid = tgid;
	code->row.start = start;
	code->row.end = end - 1;
	if (!strcmp(label, "[vdso]"))
		code->image = find_vdso(codes, start, program);
	return code;
}

const char *op_code_path(const op_code *code)
{
	return code->row.path;
}

static void enter_in_session(op_codes *codes, op_code *code)
{
	op_image *image = op_code_image(codes, code);
	const struct op_identity recorded = { .build_id = code->file.build_id };

	op_session_image_identify(&code->row, image ? op_image_identity(image) : &recorded);
	code->row.naming =
		image && op_image_has_all_symbols(image) ? OP_NAMED_FULLY : OP_NAMED_PARTLY;
	code->id = op_session_add_image(codes->session, code->row);
}

uint32_t op_code_site(op_codes *codes, op_code *code, uint64_t key, bool is_return)
{
	uint32_t known = codes->session->sites.len, site;

	if (code->id == OP_NONE)
		enter_in_session(codes, code);
	site = op_session_add_site(codes->session, code->id, key, is_return);
	if (site == known && code->image)
		op_session_name_site(codes->session, site, code->image);
	return site;
}
