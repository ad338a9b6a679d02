#include "libop/image/cfi.h"

#include "libop/image/cfi_program.h"
#include "libop/image/debug_section.h"

struct op_cfi {
	const op_elf_file *file;
	op_debug_file_finder *find_debug_file;
	void *finder_data;
	op_cfi_table *eh_frame, *debug_frame;
	bool debug_frame_sought;
};

op_cfi *op_cfi_new(const op_elf_file *file, op_debug_file_finder *find_debug_file, void *data)
{
	op_cfi *cfi = g_new0(op_cfi, 1);

	cfi->file = file;
	cfi->find_debug_file = find_debug_file;
	cfi->finder_data = data;
	cfi->eh_frame = op_cfi_table_eh_frame(file);
	if (!op_elf_file_unchanged(file)) {
		g_clear_pointer(&cfi->eh_frame, op_cfi_table_free);
		cfi->debug_frame_sought = true;
	}
	return cfi;
}

void op_cfi_free(op_cfi *cfi)
{
	g_clear_pointer(&cfi->eh_frame, op_cfi_table_free);
	g_clear_pointer(&cfi->debug_frame, op_cfi_table_free);
	g_free(cfi);
}

static op_cfi_table *debug_frame(op_cfi *cfi)
{
	const op_elf_file *file = cfi->file;

	if (cfi->debug_frame_sought)
		return cfi->debug_frame;
	cfi->debug_frame_sought = true;
	if (!op_has_debug_section(file, ".debug_frame"))
		file = cfi->find_debug_file(cfi->finder_data);
	cfi->debug_frame = file ? op_cfi_table_debug_frame(file) : NULL;
	if (file && !op_elf_file_unchanged(file))
		g_clear_pointer(&cfi->debug_frame, op_cfi_table_free);
	return cfi->debug_frame;
}

static struct op_frame_rule *find_rule(op_cfi_table *table, uint64_t address)
{
	struct op_cfi_entry entry;

	return table && op_cfi_table_find(table, address, &entry) ?
		       op_cfi_program_run(&entry, address) :
		       NULL;
}

struct op_frame_rule *op_cfi_rule(op_cfi *cfi, uint64_t address)
{
	struct op_frame_rule *rule = find_rule(cfi->eh_frame, address);

	return rule ? rule : find_rule(debug_frame(cfi), address);
}
