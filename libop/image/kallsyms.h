/* Reads the kernel's list of its symbols, or a copy.  Each line is made only when it is read. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define OP_RUNNING_KALLSYMS "/proc/kallsyms"

typedef struct op_kallsyms {
	/* Of the line that was read last: "ADDRESS TYPE NAME", and perhaps "[OWNER]". */
	uint64_t address;
	char type;
	const char *name, *owner; /* owner is "" in the kernel itself */

	FILE *file;
	char line[1024];
	char buffer[1 << 14]; /* stdio would ask /proc for a kilobyte at a time */
} op_kallsyms;

/* NULL, with errno set, on failure. */
op_kallsyms *op_kallsyms_open(const char *path);
void op_kallsyms_free(op_kallsyms *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(op_kallsyms, op_kallsyms_free)

/* False at the end.  Lines without a name are skipped. */
bool op_kallsyms_next(op_kallsyms *list);

/* Reads up to @first_symbol or, for NULL, the start of the text.  Returns its address, or 0. */
uint64_t op_kallsyms_find_text(op_kallsyms *list, const char *first_symbol);

/* Where the running kernel's text begins; 0 if that is hidden from this user. */
uint64_t op_kernel_text_start(void);
