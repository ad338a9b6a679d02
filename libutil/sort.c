#include "libutil/sort.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define DIGIT_BITS 9
#define DIGITS (1U << DIGIT_BITS)

static inline uint64_t key_of(const char *row)
{
	uint64_t key;

	memcpy(&key, row, sizeof(key));
	return key;
}

static void sort_by_digit(const char *from, char *to, size_t size, size_t row_size, unsigned shift)
{
	size_t next[DIGITS] = { 0 }, start = 0;

	for (size_t at = 0; at < size; at += row_size)
		next[(key_of(from + at) >> shift) % DIGITS] += row_size;
	for (unsigned digit = 0; digit < DIGITS; digit++) {
		start += next[digit];
		next[digit] = start - next[digit];
	}
	for (size_t at = 0; at < size; at += row_size) {
		size_t *place = &next[(key_of(from + at) >> shift) % DIGITS];

		memcpy(to + *place, from + at, row_size);
		*place += row_size;
	}
}

static bool is_sorted(const char *rows, size_t size, size_t row_size)
{
	for (size_t at = row_size; at < size; at += row_size)
		if (key_of(rows + at) < key_of(rows + at - row_size))
			return false;
	return true;
}

void op_sort_by_key(void *rows, size_t count, size_t row_size)
{
	size_t size = count * row_size;
	char *spare, *from = rows, *to;
	uint64_t varying = 0;

	if (is_sorted(rows, size, row_size))
		return;
	to = spare = g_malloc(size);
	for (size_t at = 0; at < size; at += row_size)
		varying |= key_of(from + at) ^ key_of(from);
	for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
		char *sorted = to;

		if ((varying >> shift) % DIGITS == 0)
			continue;
		sort_by_digit(from, to, size, row_size, shift);
		to = from;
		from = sorted;
	}
	if (from != rows)
		memcpy(rows, from, size);
	g_free(spare);
}

/*
 * Sampled addresses are as good as random, so it halves without a branch to mispredict.  Nor does
 * the processor then guess what comes next, so both rows that can are fetched ahead.
 */
size_t op_count_up_to(const void *rows, size_t count, size_t row_size, unsigned long long key)
{
	size_t low = 0;

	while (count > 1) {
		const char *first = (const char *)rows + low * row_size;
		size_t half = count / 2;

		count -= half;
		__builtin_prefetch(first + count / 2 * row_size);
		__builtin_prefetch(first + (half + count / 2) * row_size);
		low += half * (key_of(first + half * row_size) <= key);
	}
	return low + (count && key_of((const char *)rows + low * row_size) <= key);
}
