#include "libop/image/jit_object.h"

#include <dwarf.h>
#include <link.h>

#include "libop/image/jit_body.h"
#include "libop/image/jit_log.h"
#include "libutil/sort.h"

/* Functions that lie closer share a section. */
#define WIDEST_GAP 4096
#define MOST_TEXT_SECTIONS (SHN_LORESERVE - 16)
#define DWARF_VERSION 2

/* The linker's name for this program's own header. */
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start");

struct object {
	GString *file, *section_names, *symbols, *names, *units, *lines;
	GArray *sections; /* of ElfW(Shdr) */
};

static void drop_overlaps(GArray *functions)
{
	struct op_jit_function *all = (struct op_jit_function *)functions->data;
	unsigned kept = 0;

	op_sort_by_key(all, functions->len, sizeof(*all));
	for (unsigned i = 0; i < functions->len; i++) {
		if (all[i].size > OP_JIT_LARGEST || all[i].address + all[i].size <= all[i].address)
			continue;
		if (!kept || all[i].address - all[kept - 1].address >= all[kept - 1].size)
			all[kept++] = all[i];
		else if (all[i].weight >= all[kept - 1].weight)
			all[kept - 1] = all[i];
	}
	g_array_set_size(functions, kept);
}

static void add_section(struct object *object, const char *name, ElfW(Shdr) header,
			const GString *content)
{
	op_put_padding(object->file, sizeof(uint64_t));
	header.sh_name = object->section_names->len;
	op_put_string(object->section_names, name);
	header.sh_offset = object->file->len;
	header.sh_size = content->len;
	header.sh_addralign = 1;
	op_put_bytes(object->file, content->str, content->len);
	g_array_append_val(object->sections, header);
}

static void put_address(GString *out, ElfW(Addr) address)
{
	op_put_bytes(out, &address, sizeof(address));
}

/* Fills in the length at @start, of all that follows it. */
static void close_length(GString *out, size_t start)
{
	uint32_t length = out->len - start - sizeof(length);

	memcpy(out->str + start, &length, sizeof(length));
}

static void put_step(GString *program, uint8_t operation, uint64_t operand)
{
	g_string_append_c(program, (char)operation);
	op_put_varint(program, operand);
}

static GArray *sorted_lines(struct op_cursor body, uint64_t size)
{
	GArray *lines = g_array_new(false, false, sizeof(struct op_jit_line));

	op_jit_body_code(&body);
	for (struct op_jit_line line = { 0 }; op_jit_body_next_line(&body, &line);)
		if (line.offset < size)
			g_array_append_val(lines, line);
	op_sort_by_key(lines->data, lines->len, sizeof(struct op_jit_line));
	return lines;
}

static GString *line_program(const struct op_jit_function *function, const GArray *lines,
			     GPtrArray *files)
{
	GString *program = g_string_new(NULL);
	struct op_jit_line last = { .number = 1 };

	put_step(program, 0, 1 + sizeof(ElfW(Addr)));
	put_address(g_string_append_c(program, DW_LNE_set_address), function->address);
	for (unsigned i = 0; i < lines->len; i++) {
		struct op_jit_line line = g_array_index(lines, struct op_jit_line, i);
		unsigned file;

		if (!g_ptr_array_find_with_equal_func(files, line.file, g_str_equal, &file)) {
			file = files->len;
			g_ptr_array_add(files, (void *)line.file);
		}
		put_step(program, DW_LNS_set_file, file + 1);
		/* A prologue has no line of its own. */
		line.offset = i ? line.offset : 0;
		put_step(program, DW_LNS_advance_pc, line.offset - last.offset);
		op_put_signed_varint(g_string_append_c(program, DW_LNS_advance_line),
				     (int64_t)line.number - last.number);
		g_string_append_c(program, DW_LNS_copy);
		last = line;
	}
	put_step(program, DW_LNS_advance_pc, function->size - last.offset);
	put_step(program, 0, 1);
	return g_string_append_c(program, DW_LNE_end_sequence);
}

static void put_line_table(GString *out, const GPtrArray *files, const GString *program)
{
	static const char parameters[] = {
		1, 1, 0, 1, 10, /* instruction size, is_stmt, line base and range, opcodes */
		0, 1, 1, 1, 1,	0, 0, 0, 1, /* the operands of each */
		0,			    /* no directories */
	};
	size_t start = out->len, header;

	op_put_u32(out, 0);
	op_put_u16(out, DWARF_VERSION);
	header = out->len;
	op_put_u32(out, 0);
	op_put_bytes(out, parameters, sizeof(parameters));
	for (unsigned i = 0; i < files->len; i++) {
		op_put_string(out, files->pdata[i]);
		op_put_bytes(out, "\0\0\0", 3); /* directory, time and size */
	}
	close_length(g_string_append_c(out, '\0'), header);
	op_put_bytes(out, program->str, program->len);
	close_length(out, start);
}

static const char abbreviations[] = {
	1,
	DW_TAG_compile_unit,
	DW_CHILDREN_no,
	DW_AT_name,
	DW_FORM_string,
	DW_AT_stmt_list,
	DW_FORM_data4,
	DW_AT_low_pc,
	DW_FORM_addr,
	DW_AT_high_pc,
	DW_FORM_addr,
	0,
	0,
	0,
};

static void add_unit(struct object *object, const struct op_jit_function *function)
{
	g_autoptr(GArray) lines = sorted_lines(function->body, function->size);
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	g_autoptr(GString) program = line_program(function, lines, files);
	GString *out = object->units;
	size_t start = out->len;

	if (!lines->len)
		return;
	op_put_u32(out, 0);
	op_put_u16(out, DWARF_VERSION);
	op_put_u32(out, 0); /* where the abbreviations are */
	put_step(out, sizeof(ElfW(Addr)), abbreviations[0]);
	op_put_string(out, files->pdata[0]);
	op_put_u32(out, object->lines->len);
	put_address(out, function->address);
	put_address(out, function->address + function->size);
	close_length(out, start);
	put_line_table(object->lines, files, program);
}

static void add_function(struct object *object, const struct op_jit_function *function,
			 uint64_t offset, GString *text)
{
	struct op_cursor body = function->body, code = op_jit_body_code(&body);
	size_t filled = text->len;
	ElfW(Sym) symbol = {
		.st_name = object->names->len,
		.st_value = offset,
		.st_size = function->size,
		.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
		.st_shndx = object->sections->len,
	};

	g_string_set_size(text, offset + function->size);
	memset(text->str + filled, 0, text->len - filled);
	if (code.data && code.size == function->size)
		memcpy(text->str + offset, code.data, code.size);
	op_put_string(object->names, function->name);
	op_put_bytes(object->symbols, &symbol, sizeof(symbol));
	add_unit(object, function);
}

/* Takes the run of functions that begins at @first, and returns the index after it. */
static unsigned add_text(struct object *object, const GArray *functions, unsigned first)
{
	const struct op_jit_function *all = (const struct op_jit_function *)functions->data;
	g_autofree char *name = g_strdup_printf(".text.%u", first);
	g_autoptr(GString) text = g_string_new(NULL);
	uint64_t start = all[first].address;
	unsigned i = first;

	for (; i < functions->len && all[i].address - start - text->len < WIDEST_GAP; i++)
		add_function(object, &all[i], all[i].address - start, text);
	add_section(object, name,
		    (ElfW(Shdr)){ .sh_type = SHT_PROGBITS,
				  .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				  .sh_addr = start },
		    text);
	return i;
}

static void add_tables(struct object *object)
{
	const ElfW(Shdr) plain = { .sh_type = SHT_PROGBITS }, strings = { .sh_type = SHT_STRTAB };
	g_autoptr(GString) forms = g_string_new_len(abbreviations, sizeof(abbreviations));

	if (object->units->len) {
		add_section(object, ".debug_info", plain, object->units);
		add_section(object, ".debug_abbrev", plain, forms);
		add_section(object, ".debug_line", plain, object->lines);
	}
	add_section(object, ".symtab",
		    (ElfW(Shdr)){ .sh_type = SHT_SYMTAB,
				  .sh_link = object->sections->len + 1,
				  .sh_info = 1,
				  .sh_entsize = sizeof(ElfW(Sym)) },
		    object->symbols);
	add_section(object, ".strtab", strings, object->names);
	add_section(object, ".shstrtab", strings, object->section_names);
}

static void add_headers(struct object *object)
{
	ElfW(Ehdr) header = {
		.e_type = ET_REL,
		.e_machine = own_header.e_machine,
		.e_version = EV_CURRENT,
		.e_flags = own_header.e_flags,
		.e_ehsize = sizeof(header),
		.e_shentsize = sizeof(ElfW(Shdr)),
		.e_shnum = object->sections->len,
		.e_shstrndx = object->sections->len - 1,
	};

	op_put_padding(object->file, sizeof(uint64_t));
	header.e_shoff = object->file->len;
	memcpy(header.e_ident, own_header.e_ident, EI_OSABI);
	memcpy(object->file->str, &header, sizeof(header));
	op_put_bytes(object->file, object->sections->data,
		     object->sections->len * sizeof(ElfW(Shdr)));
}

static GString *zeros(size_t size)
{
	GString *bytes = g_string_set_size(g_string_new(NULL), size);

	memset(bytes->str, 0, size);
	return bytes;
}

GString *op_jit_object_encode(GArray *functions)
{
	g_autoptr(GString) section_names = zeros(1);
	g_autoptr(GString) symbols = zeros(sizeof(ElfW(Sym)));
	g_autoptr(GString) names = zeros(1);
	g_autoptr(GString) units = zeros(0);
	g_autoptr(GString) lines = zeros(0);
	g_autoptr(GArray) sections = g_array_new(false, true, sizeof(ElfW(Shdr)));
	struct object object = {
		zeros(sizeof(ElfW(Ehdr))), section_names, symbols, names, units, lines, sections,
	};

	drop_overlaps(functions);
	g_array_set_size(sections, 1);
	for (unsigned i = 0; i < functions->len && sections->len < MOST_TEXT_SECTIONS;)
		i = add_text(&object, functions, i);
	add_tables(&object);
	add_headers(&object);
	return object.file;
}
