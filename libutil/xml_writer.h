/*
 * Writes XML through libxml2, laid out as OProfile's is, for the scripts that read it by line.
 * Errors in writing are left in the stream.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct op_xml op_xml;

/* The declaration is left to the caller.  NULL if libxml2 cannot be loaded. */
op_xml *op_xml_new(FILE *out, GError **error);
void op_xml_free(op_xml *xml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_xml, op_xml_free)

void op_xml_start(op_xml *xml, const char *element);
void op_xml_end(op_xml *xml);

/* Puts @value in @buffer, with the bytes that XML cannot hold as \xNN, and returns that text. */
const char *op_xml_make_legal(GString *buffer, const char *value);

/* @value is made legal.  A NULL one is left out. */
void op_xml_attribute(op_xml *xml, const char *name, const char *value);
void op_xml_number(op_xml *xml, const char *name, uint64_t value);
void op_xml_address(op_xml *xml, const char *name, uint64_t value);

/* The content of an element. */
void op_xml_write_number(op_xml *xml, uint64_t value);
void op_xml_write_bytes(op_xml *xml, const void *bytes, size_t size);
