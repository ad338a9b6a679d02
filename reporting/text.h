/* The pieces that OProfile's text outputs share. */
#pragma once

#include <stdio.h>

#include "libop/profile/profile.h"

#define OP_PERCENT_WIDTH 7

typedef struct {
	char text[32];
} op_number_text;

/* 100 * @part / @whole; 0 if @whole is 0. */
double op_percent(uint64_t part, uint64_t whole);
op_number_text op_format_percent(double percent);
/* The same with a sign; "+++" and "---" for the infinities. */
op_number_text op_format_change(double percent);

/* Whether all that is known of its event is that sample files call it a timer. */
bool op_class_is_timer(op_profile *profile, const struct op_class *class);

/* The lines on the CPU, the events and the classes, each after @prefix. */
void op_write_banner(FILE *out, op_profile *profile, const char *prefix);

/* What heads the columns of a class; the caller frees it. */
char *op_class_label(const op_profile *profile, const struct op_class *class);
