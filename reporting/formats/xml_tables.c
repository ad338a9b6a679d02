#include "reporting/formats/xml_report.h"

/* The most that aligning a function adds to the one before it. */
#define MOST_PADDING 63

static struct op_xml_symbol *symbol_at(const op_xml_report *report, unsigned id)
{
	return &g_array_index(report->symbols, struct op_xml_symbol, id);
}

struct op_xml_symbol *op_xml_start_symbol(op_xml_report *report, const struct op_symbol_row *row)
{
	uint32_t *after = &report->symbol_of[row->function];
	struct op_xml_symbol symbol = { .row = row };

	if (!*after)
		*after = g_array_append_val(report->symbols, symbol)->len;
	op_xml_start(report->xml, "symbol");
	op_xml_number(report->xml, "idref", *after - 1);
	return symbol_at(report, *after - 1);
}

void op_xml_refer_to_details(op_xml_report *report, struct op_xml_symbol *symbol,
			     struct op_xml_mention mention)
{
	const GArray *details = mention.row->details;

	if (!symbol->mentions)
		symbol->mentions = g_array_new(false, false, sizeof(mention));
	g_array_append_val(symbol->mentions, mention);
	op_xml_number(report->xml, "detaillo", symbol->details);
	for (unsigned i = 0; i < details->len; i++)
		for (unsigned column = mention.classes.first; column < mention.classes.end;
		     column++)
			symbol->details += !!g_array_index(details, struct op_detail, i)
						     .counts[column]
						     .samples;
	op_xml_number(report->xml, "detailhi", symbol->details - 1);
}

static void write_symbol_data(op_xml_report *report, unsigned id)
{
	const struct op_symbol_row *row = symbol_at(report, id)->row;

	op_xml_start(report->xml, "symboldata");
	op_xml_number(report->xml, "id", id);
	op_xml_attribute(report->xml, "name", row->name);
	if (row->line.file) {
		op_xml_attribute(report->xml, "file", row->line.file);
		op_xml_number(report->xml, "line", row->line.line);
	}
	op_xml_address(report->xml, "startingaddr", row->address);
	op_xml_end(report->xml);
}

static void write_detail(op_xml_report *report, const struct op_xml_mention *mention,
			 const struct op_detail *detail, unsigned *next_id)
{
	op_xml *xml = report->xml;

	for (unsigned column = mention->classes.first; column < mention->classes.end; column++) {
		if (!detail->counts[column].samples)
			continue;
		op_xml_start(xml, "detaildata");
		op_xml_number(xml, "id", (*next_id)++);
		op_xml_address(xml, "vmaoffset", detail->address);
		if (g_strcmp0(detail->line.file, mention->row->line.file))
			op_xml_attribute(xml, "file", detail->line.file);
		if (detail->line.file)
			op_xml_number(xml, "line", detail->line.line);
		op_xml_start(xml, "count");
		op_xml_attribute(xml, "class", report->class_names[column]);
		op_xml_write_number(xml, detail->counts[column].samples);
		op_xml_end(xml);
		op_xml_end(xml);
	}
}

static void write_symbol_details(op_xml_report *report, unsigned id)
{
	const GArray *mentions = symbol_at(report, id)->mentions;
	unsigned next_id = 0;

	op_xml_start(report->xml, "symboldetails");
	op_xml_number(report->xml, "id", id);
	for (unsigned i = 0; i < mentions->len; i++) {
		const struct op_xml_mention *mention =
			&g_array_index(mentions, struct op_xml_mention, i);
		const GArray *details = mention->row->details;

		for (unsigned j = 0; j < details->len; j++)
			write_detail(report, mention, &g_array_index(details, struct op_detail, j),
				     &next_id);
	}
	op_xml_end(report->xml);
}

static void write_bytes(op_xml_report *report, unsigned id)
{
	const struct op_function *function =
		op_profile_function(report->profile, symbol_at(report, id)->row->function);
	op_image *image = function->is_symbol ?
				  op_binaries_open(report->profile->binaries, function->image) :
				  NULL;
	const op_elf_file *file = image && !function->is_inlined ? op_image_file(image) : NULL;
	size_t available;
	const void *code = file ? op_elf_code(file, function->address, &available) : NULL;
	uint64_t end;

	if (!code)
		return;
	/* As in OProfile, a function runs on through its padding. */
	end = op_image_padded_end(image, function->address + function->size,
				  function->address + available, MOST_PADDING);
	op_xml_start(report->xml, "bytes");
	op_xml_number(report->xml, "id", id);
	op_xml_write_bytes(report->xml, code, end - function->address);
	op_xml_end(report->xml);
}

static void write_table(op_xml_report *report, const char *name,
			void (*write)(op_xml_report *, unsigned))
{
	op_xml_start(report->xml, name);
	for (unsigned id = 0; id < report->symbols->len; id++)
		write(report, id);
	op_xml_end(report->xml);
}

void op_xml_write_tables(op_xml_report *report)
{
	write_table(report, "symboltable", write_symbol_data);
	if (!report->options->details)
		return;
	write_table(report, "detailtable", write_symbol_details);
	write_table(report, "bytestable", write_bytes);
}
