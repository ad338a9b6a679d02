#pragma once

#include <stddef.h>

/* A three-way comparison of two numbers. */
#define OP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/*
 * Sorts rows by the uint64_t that each begins with, keeping equal ones in order.  It takes linear
 * time: several times less than qsort() on a symbol table.
 */
void op_sort_by_key(void *rows, size_t count, size_t row_size);

/* In rows sorted that way, the number whose key is at most @key. */
size_t op_count_up_to(const void *rows, size_t count, size_t row_size, unsigned long long key);
