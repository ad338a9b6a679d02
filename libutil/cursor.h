/*
 * Reads outside bytes, at any alignment.  Past the end a read yields zero and sets @overrun, so a
 * decoder reads straight down and checks once.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct op_cursor {
	const unsigned char *data;
	size_t size, pos; /* pos never exceeds size */
	bool swap;	  /* the bytes are in the other byte order */
	bool overrun;
};

static inline struct op_cursor op_cursor_over(const void *data, size_t size, bool swap)
{
	return (struct op_cursor){ .data = data, .size = size, .swap = swap };
}

static inline size_t op_cursor_left(const struct op_cursor *cur)
{
	return cur->size - cur->pos;
}

/* Steps over @size bytes and returns them, or NULL if there are fewer. */
static inline const void *op_cursor_take(struct op_cursor *cur, uint64_t size)
{
	size_t start = cur->pos;

	if (op_cursor_left(cur) < size) {
		cur->overrun = true;
		cur->pos = cur->size;
		return NULL;
	}
	cur->pos += size;
	return start ? cur->data + start : cur->data; /* an empty cursor may be over NULL */
}

/* Steps over @count items of @item_size bytes and returns a cursor on them; empty on overrun. */
static inline struct op_cursor op_cursor_slice(struct op_cursor *cur, uint64_t count,
					       uint64_t item_size)
{
	uint64_t size;
	const void *start;

	if (__builtin_mul_overflow(count, item_size, &size))
		size = UINT64_MAX;
	start = op_cursor_take(cur, size);
	return op_cursor_over(start, start ? size : 0, cur->swap);
}

static inline void op_cursor_seek(struct op_cursor *cur, uint64_t pos)
{
	cur->pos = 0;
	op_cursor_take(cur, pos);
}

/* Leaves @out alone on overrun. */
static inline void op_cursor_copy(struct op_cursor *cur, void *out, size_t size)
{
	if (size && op_cursor_left(cur) >= size)
		memcpy(out, cur->data + cur->pos, size);
	op_cursor_take(cur, size);
}

static inline uint8_t op_cursor_u8(struct op_cursor *cur)
{
	uint8_t value = 0;

	op_cursor_copy(cur, &value, sizeof(value));
	return value;
}

static inline uint16_t op_cursor_u16(struct op_cursor *cur)
{
	uint16_t value = 0;

	op_cursor_copy(cur, &value, sizeof(value));
	return cur->swap ? __builtin_bswap16(value) : value;
}

static inline uint32_t op_cursor_u32(struct op_cursor *cur)
{
	uint32_t value = 0;

	op_cursor_copy(cur, &value, sizeof(value));
	return cur->swap ? __builtin_bswap32(value) : value;
}

static inline uint64_t op_cursor_u64(struct op_cursor *cur)
{
	uint64_t value = 0;

	op_cursor_copy(cur, &value, sizeof(value));
	return cur->swap ? __builtin_bswap64(value) : value;
}

/* A number of @size bytes, which must be 4 or 8. */
static inline uint64_t op_cursor_sized(struct op_cursor *cur, size_t size)
{
	return size == 8 ? op_cursor_u64(cur) : op_cursor_u32(cur);
}

/* An unsigned LEB128 number. */
static inline uint64_t op_cursor_varint(struct op_cursor *cur)
{
	uint64_t value = 0;

	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = op_cursor_u8(cur);

		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	cur->overrun = true;
	return 0;
}

/* A signed LEB128 number. */
static inline int64_t op_cursor_signed_varint(struct op_cursor *cur)
{
	size_t start = cur->pos;
	uint64_t value = op_cursor_varint(cur);
	size_t bits = 7 * (cur->pos - start);

	if (bits && bits < 64 && value >> (bits - 1))
		value |= UINT64_MAX << bits;
	return (int64_t)value;
}

/* A NUL-terminated string, borrowed from the bytes; "" on overrun. */
static inline const char *op_cursor_string(struct op_cursor *cur)
{
	size_t left = op_cursor_left(cur);
	size_t length = left ? strnlen((const char *)cur->data + cur->pos, left) : 0;
	const char *text = op_cursor_take(cur, length + 1);

	return text ? text : "";
}
