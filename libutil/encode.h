/* Appends to a buffer what a cursor reads, in host byte order. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

static inline void op_put_bytes(GString *out, const void *data, size_t size)
{
	/* GLib's own way costs more than copying a record does. */
	if (!size || size >= out->allocated_len - out->len) {
		g_string_append_len(out, data, (gssize)size);
		return;
	}
	memcpy(out->str + out->len, data, size);
	out->len += size;
	out->str[out->len] = '\0';
}

static inline void op_put_u16(GString *out, uint16_t value)
{
	op_put_bytes(out, &value, sizeof(value));
}

static inline void op_put_u32(GString *out, uint32_t value)
{
	op_put_bytes(out, &value, sizeof(value));
}

static inline void op_put_u64(GString *out, uint64_t value)
{
	op_put_bytes(out, &value, sizeof(value));
}

static inline void op_put_varint(GString *out, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		g_string_append_c(out, (char)(value | 0x80));
	g_string_append_c(out, (char)value);
}

static inline void op_put_signed_varint(GString *out, int64_t value)
{
	for (; value < -0x40 || value >= 0x40; value >>= 7)
		g_string_append_c(out, (char)(value | 0x80));
	g_string_append_c(out, (char)(value & 0x7f));
}

/* With its NUL. */
static inline void op_put_string(GString *out, const char *text)
{
	op_put_bytes(out, text, strlen(text) + 1);
}

/* Adds zeros until the length is a multiple of @alignment. */
static inline void op_put_padding(GString *out, size_t alignment)
{
	while (out->len % alignment)
		g_string_append_c(out, '\0');
}
