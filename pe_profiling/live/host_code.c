#include "pe_profiling/live/host_code.h"

#include "libop/image/kernel.h"
#include "libop/image/vdso.h"
#include "libop/record/record.h"
#include "libutil/error.h"

#define PROBES 200

/* Whether its functions start where the running kernel's do.  A few labels may differ. */
static bool is_laid_out_alike(op_image *image)
{
	uint64_t size, text = op_image_address(image, 0);
	g_autoptr(op_image) running = op_kernel_text_start() ? op_kernel_image(&size) : NULL;
	unsigned alike = 0, unlike = 0;

	if (!running)
		return true; /* with its addresses hidden, the file will name nothing */
	for (uint64_t offset = 0; offset < size; offset += size / PROBES + 1) {
		struct op_symbol ours, theirs;

		if (!op_image_find_symbol(running, offset, &ours) ||
		    !op_image_find_symbol(image, text + offset, &theirs))
			continue;
		alike += ours.address == theirs.address - text;
		unlike += ours.address != theirs.address - text;
	}
	return alike > 9 * unlike;
}

/* How @image differs from the running kernel, or NULL. */
static const char *find_difference(op_image *image)
{
	const struct op_build_id *id = &op_image_identity(image)->build_id;
	struct op_build_id running = op_kernel_build_id();

	if (id->size && running.size)
		return op_build_id_equal(id, &running) ? NULL : "its build id differs";
	return is_laid_out_alike(image) ? NULL : "its functions are at other addresses";
}

bool op_host_code_use_vmlinux(op_host_code *code, const char *vmlinux, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(vmlinux, NULL);
	g_autoptr(op_image) image =
		op_image_new(op_elf_file_open(path, OP_ELF_COPY, error), OP_KEYS_TEXT_OFFSET, NULL);
	const char *difference;
	GElf_Shdr text;

	if (!image) {
		g_prefix_error(error, "--vmlinux needs an uncompressed kernel: ");
		return false;
	}
	difference = op_elf_find_section(op_image_file(image), ".text", &text) ?
			     find_difference(image) :
			     "it has no .text section";
	if (difference)
		return op_fail(error, OP_ERROR_INVALID,
			       "%s is not the running kernel: %s. Without --vmlinux, names come "
			       "from " OP_KALLSYMS_PATH ".",
			       path, difference);
	code->kernel_size = text.sh_size;
	code->kernel = g_steal_pointer(&image);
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
