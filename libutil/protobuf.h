/* Appends fields in the wire format of protocol buffers. */
#pragma once

#include "libutil/encode.h"

static inline void op_put_field_number(GString *out, unsigned field, uint64_t value)
{
	op_put_varint(out, field << 3);
	op_put_varint(out, value);
}

static inline void op_put_field_bytes(GString *out, unsigned field, const void *data, size_t size)
{
	op_put_varint(out, field << 3 | 2);
	op_put_varint(out, size);
	op_put_bytes(out, data, size);
}

/* Appends @message, or packed numbers, and empties it for its next use. */
static inline void op_put_field_message(GString *out, unsigned field, GString *message)
{
	op_put_field_bytes(out, field, message->str, message->len);
	g_string_truncate(message, 0);
}
