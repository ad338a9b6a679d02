#include "libop/image/split_dwarf.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdlib.h>

#include "libop/image/split_unit.h"
#include "libutil/file.h"
#include "libutil/text.h"

struct op_dwo_finder {
	op_image *image;
	op_dwarf *dwarf;
	GPtrArray *packages;	  /* of op_elf_file; NULL until they are needed */
	GPtrArray *package_paths; /* also of those that cannot be read */
};

struct op_dwo {
	op_elf_file *own_file; /* NULL in a package */
	unsigned package;      /* the index of that among those found */
	struct op_split_unit unit;
	const op_dwarf *dwarf; /* of the skeleton */
	Dwarf_Addr base;
	struct op_cursor addresses, lists; /* each begins where the unit's indexes count from */
};

static const char *string_of(Dwarf_Die *unit, unsigned name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(unit, name, &attribute));
}

/* An index or offset as it is stored.  libdw would follow an offset, and fail. */
static uint64_t stored_number(const op_dwo *dwo, Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	if (!dwarf_attr(die, name, &attribute))
		return 0;
	attribute.code = DW_AT_const_value;
	if (attribute.form == DW_FORM_sec_offset)
		attribute.form = dwo->unit.offset_size == 8 ? DW_FORM_data8 : DW_FORM_data4;
	dwarf_formudata(&attribute, &number);
	return number;
}

const char *op_dwo_name(Dwarf_Die *unit)
{
	const char *name = string_of(unit, DW_AT_dwo_name);

	return name ? name : string_of(unit, DW_AT_GNU_dwo_name);
}

static char *archived_file(const char *path, uint64_t number, const char *suffix)
{
	g_autofree char *directory = g_path_get_dirname(path);

	return g_strdup_printf("%s/.debug/%s.%" PRIx64 ".%s", directory, op_base_name(path), number,
			       suffix);
}

/* Units can share a name, and even an id, but never their place in one binary. */
static char *archived_unit(const char *path, Dwarf_Die *skeleton)
{
	return archived_file(path, dwarf_dieoffset(skeleton), "dwo");
}

/* Only archives have an @index above 0. */
static char *package_path(const char *path, unsigned index)
{
	return index ? archived_file(path, index, "dwp") : g_strconcat(path, ".dwp", NULL);
}

char *op_dwo_archived_path(const op_dwo *dwo, Dwarf_Die *skeleton, const char *path)
{
	return dwo->own_file ? archived_unit(path, skeleton) : package_path(path, dwo->package);
}

static char *follow(const char *root, const char *directory, const char *name)
{
	return g_build_filename(*name == '/' ? root : directory, name, NULL);
}

static void list_candidates(op_image *image, Dwarf_Die *skeleton, GPtrArray *paths)
{
	const char *name = op_dwo_name(skeleton);
	const char *compiled_in = string_of(skeleton, DW_AT_comp_dir);
	const char *roots[] = { op_image_root(image), "" };
	g_autofree char *real = realpath(op_image_dwarf_file(image)->path, NULL);
	g_autofree char *beside = real ? g_path_get_dirname(real) : NULL;

	g_ptr_array_add(paths, archived_unit(op_image_file(image)->path, skeleton));
	for (size_t i = !*roots[0]; name && beside && i < G_N_ELEMENTS(roots); i++) {
		g_autofree char *directory =
			follow(roots[i], beside, compiled_in ? compiled_in : ".");

		g_ptr_array_add(paths, follow(roots[i], beside, name));
		g_ptr_array_add(paths, follow(roots[i], directory, name));
	}
}

static op_elf_file *open_file(const char *path)
{
	op_elf_file *file = op_elf_file_open(path, OP_ELF_MAP, NULL);

	/* A program can have more units than a process can have open files. */
	if (file) {
		elf_cntl(file->elf, ELF_C_FDREAD);
		op_close(&file->fd);
	}
	return file;
}

static void add_package(op_dwo_finder *finder, const char *stem, unsigned index)
{
	g_autofree char *name = stem ? package_path(stem, index) : NULL;
	g_autofree char *path = name ? realpath(name, NULL) : NULL;
	op_elf_file *file;

	if (!path ||
	    g_ptr_array_find_with_equal_func(finder->package_paths, path, g_str_equal, NULL))
		return;
	g_ptr_array_add(finder->package_paths, g_strdup(path));
	file = open_file(path);
	if (file)
		g_ptr_array_add(finder->packages, file);
}

/*
 * A package is named after the binary or its debug file, either of which can be a link.  An archive
 * can hold one from each of those places.
 */
static void open_packages(op_dwo_finder *finder)
{
	const char *binary = op_image_file(finder->image)->path;
	const char *debug = op_image_dwarf_file(finder->image)->path;
	g_autofree char *real_binary = realpath(binary, NULL), *real_debug = realpath(debug, NULL);
	g_autofree char *directory = g_path_get_dirname(debug);
	g_autofree char *beside = g_build_filename(directory, op_base_name(binary), NULL);
	const char *stems[] = { binary, real_binary, debug, real_debug, beside };

	finder->packages = g_ptr_array_new_with_free_func((GDestroyNotify)op_elf_file_free);
	for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
		add_package(finder, stems[i], 0);
	for (unsigned i = 1; i < G_N_ELEMENTS(stems); i++)
		add_package(finder, binary, i);
}

op_dwo_finder *op_dwo_finder_new(op_image *image, op_dwarf *dwarf)
{
	op_dwo_finder *finder = g_new0(op_dwo_finder, 1);

	finder->image = image;
	finder->dwarf = dwarf;
	finder->package_paths = g_ptr_array_new_with_free_func(g_free);
	return finder;
}

void op_dwo_finder_free(op_dwo_finder *finder)
{
	g_clear_pointer(&finder->packages, g_ptr_array_unref);
	g_ptr_array_unref(finder->package_paths);
	g_free(finder);
}

static struct op_cursor from(struct op_cursor section, uint64_t offset)
{
	op_cursor_seek(&section, offset);
	return op_cursor_slice(&section, op_cursor_left(&section), 1);
}

static void join(op_dwo *dwo, op_dwarf *dwarf, Dwarf_Die *skeleton)
{
	struct op_cursor own_lists = dwo->unit.lists;
	uint64_t lists_header_size = dwo->unit.offset_size == 8 ? 20 : 12;
	unsigned addresses_base = dwo->unit.version >= 5 ? DW_AT_addr_base : DW_AT_GNU_addr_base;

	dwo->dwarf = dwarf;
	dwarf_lowpc(skeleton, &dwo->base);
	dwo->addresses = from(op_dwarf_section(dwarf, OP_DEBUG_ADDR),
			      stored_number(dwo, skeleton, addresses_base));
	if (dwo->unit.version < 5)
		dwo->lists = from(op_dwarf_section(dwarf, OP_DEBUG_RANGES),
				  stored_number(dwo, skeleton, DW_AT_GNU_ranges_base));
	else if (own_lists.size)
		dwo->lists = from(own_lists, lists_header_size);
	else /* gcc 10 leaves them with the skeleton */
		dwo->lists = from(op_dwarf_section(dwarf, OP_DEBUG_RNGLISTS),
				  stored_number(dwo, skeleton, DW_AT_rnglists_base));
}

op_dwo *op_dwo_next(op_dwo_finder *finder, Dwarf_Die *skeleton, unsigned *tried)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	unsigned packages;
	uint64_t id;

	if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &id, NULL, NULL))
		return NULL;
	if (!finder->packages)
		open_packages(finder);
	packages = finder->packages->len;
	list_candidates(finder->image, skeleton, paths);
	while (*tried < packages + paths->len) {
		g_autoptr(op_dwo) dwo = g_new0(op_dwo, 1);
		unsigned i = (*tried)++;
		const op_elf_file *file;

		if (i < packages)
			file = finder->packages->pdata[dwo->package = i];
		else
			file = dwo->own_file = open_file(paths->pdata[i - packages]);
		if (file && op_split_unit_open(&dwo->unit, file, id)) {
			join(dwo, finder->dwarf, skeleton);
			return g_steal_pointer(&dwo);
		}
	}
	return NULL;
}

void op_dwo_free(op_dwo *dwo)
{
	op_split_unit_close(&dwo->unit);
	g_clear_pointer(&dwo->own_file, op_elf_file_free);
	g_free(dwo);
}

const char *op_dwo_culprit(const op_dwo_finder *finder, Dwarf_Die *skeleton, const op_dwo *dwo)
{
	if (dwo)
		return op_dwo_path(dwo);
	return finder->package_paths->len ? finder->package_paths->pdata[0] : op_dwo_name(skeleton);
}

const char *op_dwo_path(const op_dwo *dwo)
{
	return dwo->unit.view->path;
}

Dwarf_Die *op_dwo_unit(op_dwo *dwo)
{
	return &dwo->unit.die;
}

/* 0 if @table has no such entry. */
static uint64_t entry_of(struct op_cursor table, uint64_t index, unsigned size)
{
	op_cursor_slice(&table, index, size);
	return op_cursor_sized(&table, size);
}

static uint64_t address_at(const op_dwo *dwo, uint64_t index)
{
	return entry_of(dwo->addresses, index, dwo->unit.address_size);
}

static void add_span(const op_dwo *dwo, Dwarf_Die *die, struct op_span span, GArray *spans)
{
	if (op_dwarf_is_code(dwo->dwarf, span))
		g_array_append_vals(spans, &(struct op_die_span){ span, *die }, 1);
}

/* Before DWARF 5: pairs of addresses, of which the highest one announces a new base. */
static bool add_pairs(const op_dwo *dwo, Dwarf_Die *die, struct op_cursor list, GArray *spans)
{
	uint64_t base = dwo->base, highest = dwo->unit.address_size == 8 ? UINT64_MAX : UINT32_MAX;

	for (;;) {
		uint64_t start = op_cursor_sized(&list, dwo->unit.address_size);
		uint64_t end = op_cursor_sized(&list, dwo->unit.address_size);

		if (!start && !end)
			return !list.overrun;
		if (start == highest)
			base = end;
		else
			add_span(dwo, die, (struct op_span){ base + start, base + end }, spans);
	}
}

/* Reads an address in a list, which is there itself or else by its index. */
static uint64_t read_address(const op_dwo *dwo, struct op_cursor *list, uint8_t kind)
{
	return kind >= DW_RLE_base_address ? op_cursor_sized(list, dwo->unit.address_size) :
					     address_at(dwo, op_cursor_varint(list));
}

static bool add_list(const op_dwo *dwo, Dwarf_Die *die, struct op_cursor list, GArray *spans)
{
	uint64_t base = dwo->base;
	uint8_t kind;

	while ((kind = op_cursor_u8(&list)) && kind <= DW_RLE_start_length) {
		struct op_span span;

		switch (kind) {
		case DW_RLE_base_address:
		case DW_RLE_base_addressx:
			base = read_address(dwo, &list, kind);
			continue;
		case DW_RLE_offset_pair:
			span.start = base + op_cursor_varint(&list);
			span.end = base + op_cursor_varint(&list);
			break;
		case DW_RLE_start_end:
		case DW_RLE_startx_endx:
			span.start = read_address(dwo, &list, kind);
			span.end = read_address(dwo, &list, kind);
			break;
		default:
			span.start = read_address(dwo, &list, kind);
			span.end = span.start + op_cursor_varint(&list);
		}
		add_span(dwo, die, span, spans);
	}
	return kind == DW_RLE_end_of_list && !list.overrun;
}

bool op_dwo_add_spans(const op_dwo *dwo, Dwarf_Die *die, GArray *spans)
{
	if (dwarf_hasattr(die, DW_AT_high_pc)) {
		uint64_t start = address_at(dwo, stored_number(dwo, die, DW_AT_low_pc));
		uint64_t high = stored_number(dwo, die, DW_AT_high_pc);
		uint64_t end = dwo->unit.version >= 4 ? start + high : address_at(dwo, high);

		add_span(dwo, die, (struct op_span){ start, end }, spans);
	} else if (dwarf_hasattr(die, DW_AT_ranges)) {
		uint64_t list = stored_number(dwo, die, DW_AT_ranges);

		if (dwo->unit.version < 5)
			return add_pairs(dwo, die, from(dwo->lists, list), spans);
		return add_list(dwo, die,
				from(dwo->lists, entry_of(dwo->lists, list, dwo->unit.offset_size)),
				spans);
	}
	return true;
}
