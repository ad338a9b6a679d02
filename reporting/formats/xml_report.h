/* What the parts of opreport's XML share.  doc/opreport.xsd describes the document. */
#pragma once

#include "libutil/xml_writer.h"
#include "reporting/listings/listing.h"

/* Classes that are next to each other: all of them, or those of a process or thread. */
struct op_class_range {
	unsigned first, end;
};

/* Where a function appears in the body. */
struct op_xml_mention {
	const struct op_symbol_row *row;
	struct op_class_range classes;
};

struct op_xml_symbol {
	const struct op_symbol_row *row;
	GArray *mentions; /* of struct op_xml_mention: those that have details */
	unsigned details; /* how many detaildata they come to */
};

typedef struct op_xml_report {
	op_xml *xml;
	op_profile *profile;
	const struct op_listing_options *options;
	const char **class_names; /* for each class; "" where counts name none */
	GArray *symbols;	  /* of struct op_xml_symbol, by XML id */
	uint32_t *symbol_of;	  /* for each function, its id + 1, or 0 */
} op_xml_report;

/* Starts the root element, writes all before the body, and sets class_names. */
void op_xml_write_head(op_xml_report *report);

/* Starts a symbol element that refers to the function of @row. */
struct op_xml_symbol *op_xml_start_symbol(op_xml_report *report, const struct op_symbol_row *row);
/* Adds to that element which details are those of @mention. */
void op_xml_refer_to_details(op_xml_report *report, struct op_xml_symbol *symbol,
			     struct op_xml_mention mention);

/* Writes all after the body. */
void op_xml_write_tables(op_xml_report *report);
