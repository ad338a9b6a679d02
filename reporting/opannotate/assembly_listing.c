#include "reporting/opannotate/assembly_listing.h"

#include <inttypes.h>

#include "libop/session/jit_code.h"
#include "libutil/sort.h"
#include "reporting/opannotate/annotation.h"
#include "reporting/opannotate/assembly_source.h"

/* More functions than this are listed by address, under one heading. */
#define FEW_FUNCTIONS 50
/* The longest gaps that are taken for padding, where all functions have symbols and where not. */
#define LONGEST_PADDING 64
#define LONGEST_STRIPPED_PADDING 15
/* Code without a symbol is shown from a sample until this far past the last one near it. */
#define REACH 32
#define RAW_BYTES_WIDTH 7

struct listing {
	FILE *out;
	const opannotate_options *options;
	op_profile *profile;
	uint32_t image_id;
	op_image *image;
	op_disassembler *code;
	op_interleaver *interleaver;
	struct op_code_section section;
	const char *announced;		     /* the section that was last given a heading */
	const struct op_detail *next, *last; /* the samples yet to be shown */
	struct op_amount *sums;		     /* one for each class */
};

static void write_blank(const struct listing *listing)
{
	op_write_remark(listing->out, listing->profile, "%s", "");
}

static void write_file_heading(struct listing *listing)
{
	write_blank(listing);
	op_write_remark(listing->out, listing->profile, "%s:     file format %s",
			op_image_file(listing->image)->path, op_disassembler_format(listing->code));
	write_blank(listing);
	listing->announced = NULL;
}

static bool enter_section(struct listing *listing, uint64_t address)
{
	if (!op_disassembler_enter(listing->code, address, &listing->section))
		return false;
	if (listing->announced != listing->section.name) {
		write_blank(listing);
		op_write_remark(listing->out, listing->profile,
				"Disassembly of section %s:", listing->section.name);
	}
	listing->announced = listing->section.name;
	return true;
}

/* Leading zeros are left out four at a time, as far as the end of the section allows. */
static int address_width(const struct listing *listing)
{
	int digits = (int)op_disassembler_address_bits(listing->code) / 4, width = 4;

	while (width < digits && listing->section.end >> (4 * width - 4))
		width += 4;
	return width;
}

/* The samples below @end that are yet to be shown, or NULL for none. */
static const struct op_amount *take_samples(struct listing *listing, uint64_t end)
{
	unsigned classes = listing->profile->classes->len;

	if (listing->next > listing->last || listing->next->address >= end)
		return NULL;
	memset(listing->sums, 0, classes * sizeof(*listing->sums));
	for (; listing->next <= listing->last && listing->next->address < end; listing->next++)
		for (unsigned i = 0; i < classes; i++)
			op_amount_add(&listing->sums[i], listing->next->counts[i]);
	return listing->sums;
}

static void write_raw_bytes(FILE *out, const struct op_instruction *instruction)
{
	for (unsigned i = 0; i < MAX(instruction->size, RAW_BYTES_WIDTH); i++)
		if (i < instruction->size)
			fprintf(out, "%02x ", instruction->bytes[i]);
		else
			fputs("   ", out);
	fputc('\t', out);
}

/* Returns where the last instruction ends. */
static uint64_t write_instructions(struct listing *listing, uint64_t address, uint64_t end)
{
	int width = address_width(listing);

	while (address < MIN(end, listing->section.end)) {
		struct op_instruction instruction = op_disassemble(listing->code, address);

		op_interleave(listing->interleaver, listing->out, address);
		op_write_margin(listing->out, listing->profile,
				take_samples(listing, address + instruction.size));
		fprintf(listing->out, "%*" PRIx64 ":\t", width, address);
		if (listing->options->objdump.raw_bytes)
			write_raw_bytes(listing->out, &instruction);
		fputs(instruction.text, listing->out);
		fputc('\n', listing->out);
		address += instruction.size;
	}
	return address;
}

/* The padding after a function is listed with it. */
static uint64_t padded_end(const struct listing *listing, uint64_t end)
{
	unsigned longest = op_image_has_all_symbols(listing->image) ? LONGEST_PADDING :
								      LONGEST_STRIPPED_PADDING;

	return op_image_padded_end(listing->image, end, listing->section.end, longest);
}

/* Only a sample shows where an instruction begins in code that has no symbol. */
static void write_stretches(struct listing *listing)
{
	while (listing->next <= listing->last) {
		const op_session *session = listing->profile->session;
		uint32_t image = op_site_code(session, &session->sites.rows[listing->next->site]);
		uint64_t address = listing->next->address;

		/* Two builds of one path share the row of what has no symbol. */
		if (image != listing->image_id || !enter_section(listing, address)) {
			op_write_margin(listing->out, listing->profile, listing->next++->counts);
			fprintf(listing->out, "%8" PRIx64 ":\t(not code of this file)\n", address);
			continue;
		}
		do
			address = write_instructions(listing, address,
						     listing->next->address + REACH);
		while (listing->next <= listing->last &&
		       listing->next->address < MIN(address + REACH, listing->section.end));
		op_write_remark(listing->out, listing->profile, "\t...");
	}
}

static void write_function(struct listing *listing, const struct op_symbol_row *row)
{
	const struct op_function *function = op_profile_function(listing->profile, row->function);
	uint64_t start;
	bool has_code;

	listing->next = (const struct op_detail *)row->details->data;
	listing->last = listing->next + row->details->len - 1;
	start = function->is_symbol ? function->address : listing->next->address;
	has_code = enter_section(listing, start);
	write_blank(listing);
	fprintf(listing->out,
		"%0*" PRIx64 " %s:", (int)op_disassembler_address_bits(listing->code) / 4, start,
		op_disassembler_label(listing->code, start));
	op_write_symbol_totals(listing->out, listing->profile, &row, 1);
	fputc('\n', listing->out);
	op_interleaver_restart(listing->interleaver);
	if (has_code && function->is_symbol)
		write_instructions(listing, start, padded_end(listing, start + function->size));
	write_stretches(listing);
}

static int compare_addresses(const void *a, const void *b)
{
	return OP_COMPARE(((const struct op_symbol_row *)a)->address,
			  ((const struct op_symbol_row *)b)->address);
}

void op_write_assembly(FILE *out, const opannotate_options *options, op_profile *profile,
		       op_disassembler *code, struct op_symbol_row *rows, unsigned count)
{
	uint32_t image = op_profile_function(profile, rows->function)->image;
	g_autoptr(op_interleaver) interleaver = op_interleaver_new(options, profile, image);
	g_autofree struct op_amount *sums = g_new(struct op_amount, profile->classes->len);
	struct listing listing = {
		.out = out,
		.options = options,
		.profile = profile,
		.image_id = image,
		.image = op_binaries_open(profile->binaries, image),
		.code = code,
		.interleaver = interleaver,
		.sums = sums,
	};

	if (count > FEW_FUNCTIONS)
		qsort(rows, count, sizeof(*rows), compare_addresses);
	for (unsigned i = 0; i < count; i++) {
		if (!i || count <= FEW_FUNCTIONS)
			write_file_heading(&listing);
		write_function(&listing, &rows[i]);
	}
}
