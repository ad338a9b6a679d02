#include "libop/image/image.h"

#include "libop/image/debug_file.h"
#include "libop/image/debug_section.h"

struct op_image {
	op_elf_file *file, *debug_file, *shared_dwarf, *mini_debug;
	op_debuginfod *servers;
	struct op_identity identity;
	char *root;
	GArray *segments; /* of GElf_Phdr, where keys are file offsets */
	uint64_t text_address;
	op_cfi *cfi;
	op_symtab *all_symbols, *exported_symbols, *plt;
	op_symtab *unexported_symbols; /* what a stripped file still tells of the rest */
	bool debug_file_sought, all_symbols_sought, exported_symbols_sought;
	bool unexported_symbols_sought;
};

static void read_segments(op_image *image)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(image->file->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD)
			g_array_append_val(image->segments, segment);
}

static op_image *new_image(void)
{
	op_image *image = g_new0(op_image, 1);

	image->segments = g_array_new(false, false, sizeof(GElf_Phdr));
	return image;
}

op_image *op_image_new(op_elf_file *file, enum op_key_kind keys, const char *root)
{
	op_image *image;
	GElf_Shdr text;

	if (!file)
		return NULL;
	image = new_image();
	image->file = file;
	image->identity = file->identity;
	image->root = g_strdup(root);
	if (keys == OP_KEYS_FILE_OFFSET)
		read_segments(image);
	else if (keys == OP_KEYS_TEXT_OFFSET && op_elf_find_section(file, ".text", &text))
		image->text_address = text.sh_addr;
	return image;
}

op_image *op_image_from_symbols(op_symtab *symbols, const struct op_build_id *build_id)
{
	op_image *image = new_image();

	image->all_symbols = symbols;
	image->all_symbols_sought = image->debug_file_sought = true;
	if (build_id)
		image->identity.build_id = *build_id;
	return image;
}

void op_image_free(op_image *image)
{
	g_clear_pointer(&image->cfi, op_cfi_free);
	g_clear_pointer(&image->all_symbols, op_symtab_free);
	g_clear_pointer(&image->exported_symbols, op_symtab_free);
	g_clear_pointer(&image->plt, op_symtab_free);
	g_clear_pointer(&image->unexported_symbols, op_symtab_free);
	g_clear_pointer(&image->mini_debug, op_elf_file_free);
	g_clear_pointer(&image->shared_dwarf, op_elf_file_free);
	g_clear_pointer(&image->debug_file, op_elf_file_free);
	g_clear_pointer(&image->file, op_elf_file_free);
	g_array_unref(image->segments);
	g_free(image->root);
	g_free(image);
}

void op_image_use_servers(op_image *image, op_debuginfod *servers)
{
	image->servers = servers;
}

const struct op_identity *op_image_identity(const op_image *image)
{
	return &image->identity;
}

const char *op_image_root(const op_image *image)
{
	return image->root ? image->root : "";
}

const op_elf_file *op_image_file(const op_image *image)
{
	return image->file;
}

const op_elf_file *op_image_debug_file(op_image *image)
{
	if (!image->debug_file_sought)
		image->debug_file = op_elf_find_debug_file(image->file, image->root);
	if (!image->debug_file_sought && !image->debug_file)
		image->debug_file = op_debuginfod_fetch(image->servers, OP_DOWNLOAD_DEBUG_FILE,
							&image->identity.build_id);
	image->debug_file_sought = true;
	return image->debug_file;
}

static bool has_dwarf(const op_elf_file *file)
{
	return file && op_has_debug_section(file, ".debug_line");
}

const op_elf_file *op_image_dwarf_file(op_image *image)
{
	if (has_dwarf(image->file))
		return image->file;
	return has_dwarf(op_image_debug_file(image)) ? image->debug_file : NULL;
}

static const op_elf_file *find_debug_file(void *image)
{
	return op_image_debug_file(image);
}

op_cfi *op_image_cfi(op_image *image)
{
	if (!image->cfi)
		image->cfi = op_cfi_new(image->file, find_debug_file, image);
	return image->cfi;
}

static op_elf_file *fetch_shared_dwarf(const op_image *image, const op_elf_file *file)
{
	struct op_build_id id;

	op_elf_shared_dwarf_link(file, &id);
	return op_debuginfod_fetch(image->servers, OP_DOWNLOAD_DEBUG_FILE, &id);
}

const op_elf_file *op_image_shared_dwarf_file(op_image *image)
{
	const op_elf_file *file = op_image_dwarf_file(image);

	if (file && !image->shared_dwarf)
		image->shared_dwarf = op_elf_find_shared_dwarf(file, image->root);
	if (file && !image->shared_dwarf)
		image->shared_dwarf = fetch_shared_dwarf(image, file);
	return image->shared_dwarf;
}

uint64_t op_image_address(const op_image *image, uint64_t key)
{
	for (unsigned i = 0; i < image->segments->len; i++) {
		const GElf_Phdr *segment = &g_array_index(image->segments, GElf_Phdr, i);

		if (key - segment->p_offset < segment->p_filesz)
			return key - segment->p_offset + segment->p_vaddr;
	}
	return key + image->text_address;
}

static op_symtab *if_unchanged(const op_image *image, op_symtab *table)
{
	if (!op_elf_file_unchanged(image->file))
		g_clear_pointer(&table, op_symtab_free);
	return table;
}

bool op_image_has_all_symbols(op_image *image)
{
	op_symtab *all;

	if (image->all_symbols_sought)
		return image->all_symbols;
	image->all_symbols_sought = true;
	all = op_elf_read_symbols(image->file, SHT_SYMTAB);
	if (!all && op_image_debug_file(image))
		all = op_elf_read_symbols(image->debug_file, SHT_SYMTAB);
	image->all_symbols = if_unchanged(image, all);
	return image->all_symbols;
}

static const op_symtab *best_symbols(op_image *image)
{
	if (op_image_has_all_symbols(image))
		return image->all_symbols;
	if (!image->exported_symbols_sought)
		image->exported_symbols =
			if_unchanged(image, op_elf_read_symbols(image->file, SHT_DYNSYM));
	image->exported_symbols_sought = true;
	return image->exported_symbols;
}

static const op_symtab *unexported_symbols(op_image *image)
{
	if (image->all_symbols || image->unexported_symbols_sought)
		return image->unexported_symbols;
	image->unexported_symbols_sought = true;
	image->mini_debug = op_elf_read_mini_debug(image->file);
	image->unexported_symbols = if_unchanged(
		image, image->mini_debug ?
			       op_elf_read_symbols(image->mini_debug, SHT_SYMTAB) :
			       op_elf_read_vdso_bodies(image->file, image->exported_symbols));
	return image->unexported_symbols;
}

static bool in_plt(const op_elf_file *file, uint64_t address)
{
	GElf_Shdr header;
	const char *name = op_elf_code_section(file, address, &header);

	return name && g_str_has_prefix(name, ".plt");
}

bool op_image_find_symbol(op_image *image, uint64_t address, struct op_symbol *symbol)
{
	const op_symtab *functions = best_symbols(image);

	if (functions && op_symtab_find(functions, address, symbol))
		return true;
	if (unexported_symbols(image) && op_symtab_find(image->unexported_symbols, address, symbol))
		return true;
	if (!image->plt && image->file && in_plt(image->file, address))
		image->plt = if_unchanged(image, op_elf_read_plt(image->file, functions));
	return image->plt && op_symtab_find(image->plt, address, symbol);
}

uint64_t op_image_stated_size(op_image *image, uint64_t address)
{
	uint64_t size =
		best_symbols(image) ? op_symtab_stated_size(best_symbols(image), address) : 0;

	if (!size && unexported_symbols(image))
		return op_symtab_stated_size(image->unexported_symbols, address);
	return size;
}

uint64_t op_image_padded_end(op_image *image, uint64_t end, uint64_t limit, unsigned longest)
{
	struct op_symbol next;

	for (uint64_t at = end; at <= end + longest; at++)
		if (at >= limit || op_image_find_symbol(image, at, &next))
			return MIN(at, limit);
	return end;
}
