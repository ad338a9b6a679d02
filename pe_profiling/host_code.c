#include "pe_profiling/host_code.h"

#include "libop/image/kernel.h"
#include "libop/record/record.h"
#include "libutil/error.h"

bool op_host_code_use_vmlinux(op_host_code *code, const char *vmlinux, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(vmlinux, NULL);
	g_autoptr(op_elf_file) file = op_elf_file_open(path, OP_ELF_COPY, error);
	struct op_build_id running = op_kernel_build_id();
	GElf_Shdr text;

	if (!file) {
		g_prefix_error(error, "--vmlinux needs an uncompressed kernel: ");
		return false;
	}
	if (!op_elf_find_section(file, ".text", &text) ||
	    (running.size && !op_build_id_equal(&running, &file->identity.build_id)))
		return op_fail(
			error, OP_ERROR_INVALID,
			"%s is not the running kernel: its build id differs. Without --vmlinux, "
			"names come from " OP_KALLSYMS_PATH ".",
			path);
	code->kernel_size = text.sh_size;
	code->kernel = op_image_new(g_steal_pointer(&file), OP_KEYS_TEXT_OFFSET, NULL);
	code->kernel_path = g_steal_pointer(&path);
	return true;
}

void op_host_code_load(op_host_code *code, bool with_kernel)
{
	code->vdso = op_vdso_image();
	code->kernel_start = with_kernel ? op_kernel_text_start() : 0;
	if (!code->kernel_start) {
		g_clear_pointer(&code->kernel, op_image_free);
	} else if (!code->kernel) {
		code->kernel = op_kernel_image(&code->kernel_size);
		code->kernel_path = g_strdup(OP_KALLSYMS_PATH);
	}
}

void op_host_code_clear(op_host_code *code)
{
	g_clear_pointer(&code->kernel, op_image_free);
	g_clear_pointer(&code->vdso, op_image_free);
	g_clear_pointer(&code->kernel_path, g_free);
}
