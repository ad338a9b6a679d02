#include "pe_profiling/intake/recorded_code.h"

#include <sys/utsname.h>

#include "libop/image/kernel.h"
#include "libop/image/vdso.h"
#include "libutil/error.h"

/* What perf calls each in its list of build ids. */
static const char *const vdso_names[OP_ABIS] = {
	[OP_ABI_64] = "[vdso]",
	[OP_ABI_32] = "[vdso32]",
	[OP_ABI_32_ON_64] = "[vdsox32]",
};

static bool names_this_host(const struct op_recording_info *info)
{
	struct utsname host;

	return !uname(&host) && !g_strcmp0(info->host, host.nodename) &&
	       !g_strcmp0(info->kernel_release, host.release);
}

static bool lists_vdso(const op_recording *recording, const op_image *vdso)
{
	for (int abi = 0; abi < OP_ABIS; abi++) {
		const struct op_build_id *id =
			g_hash_table_lookup(recording->build_ids, vdso_names[abi]);

		if (id && op_build_id_equal(id, &op_image_identity(vdso)->build_id))
			return true;
	}
	return false;
}

/* The table of sections is the last thing in a vdso, so a copy that has it is whole. */
static bool check_vdso(const op_elf_file *file, GError **error)
{
	GElf_Shdr header;
	Elf_Data *entries = elf_getdata(op_elf_find_section(file, ".dynamic", &header), NULL);
	const char *name = NULL;
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_SONAME)
			name = elf_strptr(file->elf, header.sh_link, entry.d_un.d_val);
	return (name && g_str_has_prefix(name, "linux-")) ||
	       op_fail(error, OP_ERROR_INVALID,
		       "%s %s. --vdso takes a copy of all of a process's [vdso] mapping.",
		       file->path, elf_nextscn(file->elf, NULL) ? "is not a vdso" : "is cut short");
}

static bool add_vdso(struct op_code_sources *sources, const op_recording *recording,
		     const char *path, GError **error)
{
	g_autoptr(op_image) vdso =
		op_image_new(op_elf_file_open(path, OP_ELF_COPY, error), OP_KEYS_FILE_OFFSET, NULL);
	enum op_abi abi;

	if (!vdso || !check_vdso(op_image_file(vdso), error))
		return false;
	abi = op_elf_abi(op_image_file(vdso));
	if (sources->vdsos[abi])
		return op_fail(error, OP_ERROR_INVALID,
			       "%s: --vdso was given twice for one ABI; give it once for each",
			       path);
	if (g_hash_table_contains(recording->build_ids, vdso_names[abi]) &&
	    !lists_vdso(recording, vdso))
		return op_fail(error, OP_ERROR_INVALID,
			       "%s is not the vdso that was recorded: its build id differs", path);
	sources->vdsos[abi] = g_steal_pointer(&vdso);
	return true;
}

/* Without a build id, the name and release of the host and the place of its text must all agree. */
static bool ran_this_kernel(const op_recording *recording)
{
	const struct op_recorded_kernel *kernel = &recording->kernel;
	struct op_build_id running = op_kernel_build_id();

	if (kernel->build_id.size)
		return op_build_id_equal(&kernel->build_id, &running);
	return names_this_host(&recording->info) && kernel->start &&
	       kernel->start == op_kernel_text_start();
}

static void *load_kernel(void *data)
{
	op_recorded_code *code = data;
	const char *first_symbol = code->first_symbol;
	uint64_t size;
	op_image *kernel = !first_symbol || !strcmp(first_symbol, "_text") ?
				   op_kernel_image_soon(&size, &code->cache_saver) :
				   op_kallsyms_image(OP_KALLSYMS_PATH, first_symbol, NULL);

	g_atomic_int_set(&code->kernel_is_loaded, true);
	return kernel;
}

static void add_host_code(op_recorded_code *code, const op_recording *recording)
{
	struct op_code_sources *sources = &code->sources;
	g_autoptr(op_image) vdso = op_vdso_image();
	bool same_kernel = ran_this_kernel(recording);

	if (same_kernel && !sources->kallsyms)
		sources->kallsyms = OP_KALLSYMS_PATH;
	if (same_kernel && !sources->kernel && recording->kernel.size) {
		code->first_symbol = g_strdup(recording->kernel.first_symbol);
		code->kernel_loader = g_thread_new("kallsyms", load_kernel, code);
	}
	if (vdso && !sources->vdsos[OP_ABI_NATIVE] && (same_kernel || lists_vdso(recording, vdso)))
		sources->vdsos[OP_ABI_NATIVE] = g_steal_pointer(&vdso);
}

bool op_recorded_code_find(op_recorded_code *code, const op_recording *recording,
			   const char *kallsyms, char *const *vdsos, GError **error)
{
	struct op_code_sources *sources = &code->sources;

	sources->same_host = names_this_host(&recording->info);
	sources->kallsyms = kallsyms;
	/* A recording that was cut short names no host. */
	if (!recording->info.host || sources->same_host)
		sources->unchanged_since = recording->written;
	sources->began = recording->info.started ? recording->info.started : recording->created;
	sources->clock_origin = recording->info.clock_origin;
	for (char *const *path = vdsos; path && *path; path++)
		if (!add_vdso(sources, recording, *path, error))
			return false;
	if (kallsyms) {
		sources->kernel =
			op_kallsyms_image(kallsyms, recording->kernel.first_symbol, error);
		if (!sources->kernel)
			return false;
	}
	add_host_code(code, recording);
	return true;
}

void op_recorded_code_wait(op_recorded_code *code)
{
	if (code->kernel_loader)
		code->sources.kernel = g_thread_join(g_steal_pointer(&code->kernel_loader));
}

bool op_recorded_code_is_pending(const op_recorded_code *code)
{
	return code->kernel_loader && !g_atomic_int_get(&code->kernel_is_loaded);
}

void op_recorded_code_name_kernel(op_recorded_code *code, op_session *session, uint32_t first_site)
{
	op_recorded_code_wait(code);
	for (uint32_t site = first_site; code->sources.kernel && site < session->sites.len;
	     site++) {
		struct op_session_image *image =
			&session->images.rows[session->sites.rows[site].image];

		if (image->kind != OP_IMAGE_KERNEL_FILE)
			continue;
		op_session_name_site(session, site, code->sources.kernel);
		image->naming = OP_NAMED_FULLY;
	}
}

void op_recorded_code_clear(op_recorded_code *code)
{
	struct op_code_sources *sources = &code->sources;

	op_recorded_code_wait(code);
	g_clear_pointer(&code->cache_saver, g_thread_join);
	g_clear_pointer(&code->first_symbol, g_free);
	g_clear_pointer(&sources->kernel, op_image_free);
	for (int abi = 0; abi < OP_ABIS; abi++)
		g_clear_pointer(&sources->vdsos[abi], op_image_free);
}
