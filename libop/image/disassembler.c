/* The interface of libopcodes moves between releases, so nothing else may use it. */
#include "libop/image/disassembler.h"

#include <dis-asm.h>
#include <inttypes.h>

#include "libop/image/bfd_object.h"
#include "libutil/error.h"
#include "libutil/visible.h"

struct op_disassembler {
	op_image *image;
	const struct op_disassembly_style *style;
	bfd *object;
	op_symtab *data; /* NULL until it is needed */
	disassembler_ftype decode;
	disassemble_info info;
	GString *text;
};

bool op_disassembler_knows(const char *option)
{
	g_autofree char *usage = NULL;
	g_autofree char *name = g_regex_escape_string(option, (int)strcspn(option, "="));
	g_autofree char *pattern = g_strconcat("^ +([\\w-]+, +)*", name, "[\\s,=]", NULL);
	size_t size;
	FILE *stream = open_memstream(&usage, &size);

	if (!stream)
		return false;
	disassembler_usage(stream);
	return !fclose(stream) && *name &&
	       g_regex_match_simple(pattern, usage, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* An instruction comes in many small pieces, which are not worth an allocation each. */
static int append_piece(GString *text, const char *format, va_list arguments)
{
	char piece[256];
	int length = vsnprintf(piece, sizeof(piece), format, arguments);

	g_string_append_len(text, piece, CLAMP(length, 0, (int)sizeof(piece) - 1));
	return length;
}

static int append_plain(void *text, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = append_piece(text, format, arguments);
	va_end(arguments);
	return length;
}

#ifdef HAVE_STYLED_DISASSEMBLY
static int append_styled(void *text, enum disassembler_style style G_GNUC_UNUSED,
			 const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = append_piece(text, format, arguments);
	va_end(arguments);
	return length;
}
#define PRINTERS append_plain, append_styled
#else
#define PRINTERS append_plain
#endif

/* In a module all sections are at 0, and .text is the first of them that is loaded as code. */
static asection *find_section(const op_disassembler *code, uint64_t address, flagword flags)
{
	for (asection *section = code->object->sections; section; section = section->next)
		if ((section->flags & (flags | SEC_THREAD_LOCAL)) == flags &&
		    address - bfd_section_vma(section) < bfd_section_size(section))
			return section;
	return NULL;
}

static bool find_data(op_disassembler *code, uint64_t address, struct op_symbol *symbol)
{
	if (!code->data) {
		const op_elf_file *debug_file = bfd_get_file_flags(code->object) & HAS_LOCALS ?
							NULL :
							op_image_debug_file(code->image);
		g_autoptr(bfd) debug_object = debug_file ? op_bfd_open(debug_file) : NULL;

		code->data = op_bfd_data_symbols(code->object, debug_object);
	}
	return op_symtab_find(code->data, address, symbol);
}

static void append_label(op_disassembler *code, const char *before, uint64_t address)
{
	const char *name;
	const asection *text = find_section(code, address, SEC_CODE);
	const asection *section = text ? text : find_section(code, address, SEC_ALLOC);
	g_autofree char *readable = NULL;
	struct op_symbol symbol;

	if (!section)
		return;
	if (text ? op_image_find_symbol(code->image, address, &symbol) :
		   find_data(code, address, &symbol))
		readable = op_demangle(symbol.name, code->style->demangling);
	else
		symbol = (struct op_symbol){ section->name, bfd_section_vma(section), 0 };
	g_string_append_c(g_string_append(code->text, before), '<');
	name = readable ? readable : symbol.name;
	op_append_visible(code->text, name, strlen(name), "");
	append_plain(code->text, address == symbol.address ? ">" : "+0x%" PRIx64 ">",
		     address - symbol.address);
}

static void append_address(bfd_vma address, disassemble_info *info)
{
	op_disassembler *code = info->application_data;

	append_plain(code->text, "%" PRIx64, (uint64_t)address);
	append_label(code, " ", address);
}

static void describe_target(op_disassembler *code)
{
	disassemble_info *info = &code->info;

	info->application_data = code;
	info->print_address_func = append_address;
	info->flavour = bfd_get_flavour(code->object);
	info->arch = bfd_get_arch(code->object);
	info->mach = bfd_get_mach(code->object);
	info->endian = bfd_big_endian(code->object) ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
	info->endian_code = info->endian;
	info->disassembler_options = code->style->options;
	disassemble_init_for_target(info);
}

op_disassembler *op_disassembler_new(op_image *image, const struct op_disassembly_style *style,
				     GError **error)
{
	g_autoptr(bfd) object = op_bfd_open(op_image_file(image));
	disassembler_ftype decode = NULL;
	op_disassembler *code;

	if (object)
		decode = disassembler(bfd_get_arch(object), bfd_big_endian(object),
				      bfd_get_mach(object), object);
	if (!decode) {
		op_set_error(error, OP_ERROR_UNSUPPORTED,
			     "cannot disassemble %s: the libopcodes that " PACKAGE
			     " was built with does not know its architecture",
			     op_image_file(image)->path);
		return NULL;
	}
	code = g_new(op_disassembler, 1);
	*code = (op_disassembler){
		.image = image,
		.style = style,
		.object = g_steal_pointer(&object),
		.decode = decode,
		.text = g_string_new(NULL),
	};
	init_disassemble_info(&code->info, code->text, PRINTERS);
	describe_target(code);
	return code;
}

void op_disassembler_free(op_disassembler *code)
{
	disassemble_free_target(&code->info);
	g_clear_pointer(&code->data, op_symtab_free);
	g_string_free(code->text, true);
	bfd_close(code->object);
	g_free(code);
}

const char *op_disassembler_format(const op_disassembler *code)
{
	return bfd_get_target(code->object);
}

unsigned op_disassembler_address_bits(const op_disassembler *code)
{
	return bfd_get_arch_size(code->object);
}

bool op_disassembler_enter(op_disassembler *code, uint64_t address, struct op_code_section *section)
{
	asection *found = find_section(code, address, SEC_CODE | SEC_HAS_CONTENTS);
	size_t size = 0;
	/* libbfd would copy the whole section; this is mapped. */
	char *file = elf_rawfile(op_image_file(code->image)->elf, &size);

	if (!found || (uint64_t)found->filepos > size ||
	    bfd_section_size(found) > size - found->filepos)
		return false;
	code->info.section = found;
	code->info.buffer = (bfd_byte *)file + found->filepos;
	code->info.buffer_vma = bfd_section_vma(found);
	code->info.buffer_length = bfd_section_size(found);
	*section = (struct op_code_section){ found->name, bfd_section_vma(found),
					     bfd_section_vma(found) + bfd_section_size(found) };
	return true;
}

struct op_instruction op_disassemble(op_disassembler *code, uint64_t address)
{
	size_t offset = address - code->info.buffer_vma;
	int size;

	g_string_truncate(code->text, 0);
	size = code->decode(address, &code->info);
	if (size <= 0)
		g_string_assign(code->text, "(bad)");
	return (struct op_instruction){ code->text->str, code->info.buffer + offset,
					MIN((size_t)MAX(size, 1),
					    code->info.buffer_length - offset) };
}

const char *op_disassembler_label(op_disassembler *code, uint64_t address)
{
	g_string_truncate(code->text, 0);
	append_label(code, "", address);
	return code->text->str;
}
