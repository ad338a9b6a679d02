#pragma once

#include <glib.h>

void unit_register(const char *path, GTestFunc test);

/*
 * Defines a test.  The random numbers of g_test_rand_*() have a fixed seed unless --seed is
 * given.
 */
#define UNIT_TEST(group, name)                                              \
	static void group##_##name(void);                                   \
	__attribute__((constructor)) static void add_##group##_##name(void) \
	{                                                                   \
		unit_register("/" #group "/" #name, group##_##name);        \
	}                                                                   \
	static void group##_##name(void)

/* A new empty directory, which is removed when the test ends.  Its path is borrowed. */
const char *unit_directory(void);

/* Writes a file at the relative @name in @directory, making its parents. */
void unit_write(const char *directory, const char *name, const void *data, gssize size);
