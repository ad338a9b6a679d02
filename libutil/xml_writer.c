#include "libutil/xml_writer.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <libxml/xmlwriter.h>

#include "libutil/error.h"

/* It brings ICU and libstdc++ with it, which would slow the start of every other report. */
#if LIBXML_VERSION >= 21400
#define LIBXML "libxml2.so.16"
#else
#define LIBXML "libxml2.so.2"
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration */
#define FUNCTION(name) typeof(name) *(name)
#define LOAD(name) (xml->name = dlsym(library, #name))

struct op_xml {
	FUNCTION(xmlOutputBufferCreateIO);
	FUNCTION(xmlNewTextWriter);
	FUNCTION(xmlFreeTextWriter);
	FUNCTION(xmlTextWriterStartElement);
	FUNCTION(xmlTextWriterEndElement);
	FUNCTION(xmlTextWriterWriteAttribute);
	FUNCTION(xmlTextWriterWriteRaw);
	xmlTextWriterPtr writer;
	GString *scratch;
	bool in_start_tag, has_attributes;
};

static int write_out(void *out, const char *bytes, int size)
{
	fwrite(bytes, 1, size, out);
	return size;
}

static bool load_library(op_xml *xml)
{
	void *library = dlopen(LIBXML, RTLD_LAZY);

	return library && LOAD(xmlOutputBufferCreateIO) && LOAD(xmlNewTextWriter) &&
	       LOAD(xmlFreeTextWriter) && LOAD(xmlTextWriterStartElement) &&
	       LOAD(xmlTextWriterEndElement) && LOAD(xmlTextWriterWriteAttribute) &&
	       LOAD(xmlTextWriterWriteRaw);
}

op_xml *op_xml_new(FILE *out, GError **error)
{
	g_autofree op_xml *xml = g_new0(op_xml, 1);

	if (!load_library(xml)) {
		op_set_error(error, OP_ERROR_UNSUPPORTED, "XML output needs libxml2: %s",
			     dlerror());
		return NULL;
	}
	xml->writer =
		xml->xmlNewTextWriter(xml->xmlOutputBufferCreateIO(write_out, NULL, out, NULL));
	xml->scratch = g_string_new(NULL);
	return g_steal_pointer(&xml);
}

void op_xml_free(op_xml *xml)
{
	xml->xmlFreeTextWriter(xml->writer);
	g_string_free(xml->scratch, true);
	g_free(xml);
}

static void write_raw(op_xml *xml, const char *text)
{
	xml->xmlTextWriterWriteRaw(xml->writer, BAD_CAST text);
}

static void begin_content(op_xml *xml)
{
	if (xml->in_start_tag)
		write_raw(xml, "\n");
	xml->in_start_tag = false;
}

void op_xml_start(op_xml *xml, const char *element)
{
	begin_content(xml);
	xml->xmlTextWriterStartElement(xml->writer, BAD_CAST element);
	xml->in_start_tag = true;
	xml->has_attributes = false;
}

void op_xml_end(op_xml *xml)
{
	xml->xmlTextWriterEndElement(xml->writer);
	write_raw(xml, "\n");
	xml->in_start_tag = false;
}

/* Two blanks follow the name of an element that has attributes. */
static void write_attribute(op_xml *xml, const char *name, const char *value)
{
	char spaced[32] = " ";

	g_strlcpy(spaced + !xml->has_attributes, name, sizeof(spaced) - 1);
	xml->xmlTextWriterWriteAttribute(xml->writer, BAD_CAST spaced, BAD_CAST value);
	xml->has_attributes = true;
}

static bool is_xml_character(gunichar c)
{
	return c == '\t' || c == '\n' || c == '\r' || (c >= ' ' && c < 0xfffe) ||
	       (c > 0xffff && c <= 0x10ffff);
}

const char *op_xml_make_legal(GString *buffer, const char *value)
{
	g_string_truncate(buffer, 0);
	while (*value) {
		gunichar c = g_utf8_get_char_validated(value, -1);

		if (is_xml_character(c)) {
			g_string_append_unichar(buffer, c);
			value = g_utf8_next_char(value);
		} else {
			g_string_append_printf(buffer, "\\x%02x", (unsigned char)*value++);
		}
	}
	return buffer->str;
}

void op_xml_attribute(op_xml *xml, const char *name, const char *value)
{
	if (value)
		write_attribute(xml, name, op_xml_make_legal(xml->scratch, value));
}

void op_xml_number(op_xml *xml, const char *name, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	write_attribute(xml, name, text);
}

void op_xml_address(op_xml *xml, const char *name, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%0*" PRIx64, value > UINT32_MAX ? 16 : 8, value);
	write_attribute(xml, name, text);
}

void op_xml_write_number(op_xml *xml, uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	begin_content(xml);
	write_raw(xml, text);
}

void op_xml_write_bytes(op_xml *xml, const void *bytes, size_t size)
{
	static const char digits[] = "0123456789ABCDEF";
	char *text = g_string_set_size(xml->scratch, 2 * size)->str;

	for (const unsigned char *at = bytes; size--; at++) {
		*text++ = digits[*at >> 4];
		*text++ = digits[*at & 15];
	}
	begin_content(xml);
	write_raw(xml, xml->scratch->str);
}
