#include "pe_profiling/intake/recorded_code.h"

#include <sys/utsname.h>

#include "libop/image/kernel.h"
#include "libop/image/vdso.h"
#include "libutil/error.h"
#include "pe_profiling/intake/given_vdso.h"

static bool names_this_host(const struct op_recording_info *info)
{
	struct utsname host;

	return !uname(&host) && !g_strcmp0(info->host, host.nodename) &&
	       !g_strcmp0(info->kernel_release, host.release);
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

static bool add_vdso(op_recorded_code *code, const op_recording *recording, const char *path,
		     GError **error)
{
	g_autoptr(op_image) vdso =
		op_image_new(op_elf_file_open(path, OP_ELF_COPY, error), OP_KEYS_FILE_OFFSET, NULL);
	g_autoptr(op_image) known = ran_this_kernel(recording) ? op_vdso_image() : NULL;
	enum op_abi abi;

	if (!vdso || !op_vdso_check(vdso, recording, known, error))
		return false;
	abi = op_elf_abi(op_image_file(vdso));
	if (code->sources.vdsos[abi])
		return op_fail(error, OP_ERROR_INVALID,
			       "%s: --vdso was given twice for one ABI; give it once for each",
			       path);
	code->unproven_vdsos[abi] = known && abi == OP_ABI_NATIVE ? NULL : vdso;
	code->sources.vdsos[abi] = g_steal_pointer(&vdso);
	return true;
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
	if (vdso && !sources->vdsos[OP_ABI_NATIVE] &&
	    (same_kernel || op_vdso_is_listed(recording, vdso)))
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
		if (!add_vdso(code, recording, *path, error))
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

const op_image *op_recorded_code_trusted_vdso(const op_recorded_code *code,
					      const op_recording *recording,
					      const struct op_session_image *image)
{
	struct op_identity identity = op_session_image_identity(image);

	for (int abi = 0; image->kind == OP_IMAGE_ANONYMOUS && abi < OP_ABIS; abi++) {
		const op_image *vdso = code->unproven_vdsos[abi];

		if (vdso && op_identity_matches(&identity, op_image_identity(vdso)))
			return op_vdso_is_listed(recording, vdso) ? NULL : vdso;
	}
	return NULL;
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
