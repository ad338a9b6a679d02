/*
 * Finds the programs that the kernel would not let us follow.  It takes a task's events away when
 * the task executes a file that is set-ID or unreadable: the task then seems to exit in the middle
 * of its exec, before it has mapped anything.
 */
#pragma once

#include "libop/record/record.h"

/* Zeroed, it is ready for use. */
struct op_withheld {
	GHashTable *in_exec; /* pid -> name */
	char *first_name;
	unsigned count;
};

void op_withheld_follow(struct op_withheld *withheld, const struct op_record *record);
void op_withheld_clear(struct op_withheld *withheld);
